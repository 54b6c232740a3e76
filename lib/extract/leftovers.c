#include "extract/leftovers.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "extract/manifest.h"

static DIR *open_folder(const char *folder)
{
    DIR *entries = opendir(folder);

    if (!entries)
        fault(NULL, "cannot read %s: %s", folder, strerror(errno));
    return entries;
}

/* NULL, with `entries` closed, after the last name. */
static const char *next_name(DIR *entries, const char *folder)
{
    errno = 0;
    const struct dirent *entry = readdir(entries);

    if (entry)
        return entry->d_name;
    if (errno != 0 || closedir(entries) != 0)
        fault(NULL, "cannot read %s: %s", folder, strerror(errno));
    return NULL;
}

bool leftovers_check(const char *folder, bool replace)
{
    DIR *entries = open_folder(folder);
    bool has_loaded = false;

    for (const char *name; (name = next_name(entries, folder));) {
        if (span_ends(span_of(name), SPAN(".mq.loading")))
            fault(NULL,
                  "%s/%s shows that a load is running, or was interrupted or unclear: settle that "
                  "first, as reload.sh explains",
                  folder, name);
        has_loaded |= span_ends(span_of(name), SPAN(".mq.loaded"));
    }
    if (has_loaded && !replace)
        fault(NULL,
              "messages were already loaded from %s: leave those out (" MANIFEST_NAME
              " lists them), and choose another folder",
              folder);
    return has_loaded;
}

void leftovers_keep_manifest(const char *folder)
{
    struct buf from = {0}, to = {0};
    struct stat status;
    unsigned number = 0;

    buf_printf(&from, "%s/" MANIFEST_NAME, folder);
    do
        buf_printf(buf_clear(&to), "%s/manifest-%u.tsv", folder, ++number);
    while (lstat(buf_string(&to), &status) == 0);
    if (rename(buf_string(&from), buf_string(&to)) == 0)
        inform(NULL, "the earlier manifest is now %s", buf_string(&to));
    else if (errno != ENOENT)
        fault(NULL, "cannot make %s: %s", buf_string(&to), strerror(errno));
    buf_free(&from);
    buf_free(&to);
}

void leftovers_warn_of_files(const char *folder, const struct map *names)
{
    DIR *entries = open_folder(folder);

    for (const char *name; (name = next_name(entries, folder));)
        if (span_ends(span_of(name), SPAN(".mq")) && !map_find(names, span_of(name)))
            warning(NULL, "%s/%s is not from this run, so reload.sh will not load it", folder,
                    name);
}
