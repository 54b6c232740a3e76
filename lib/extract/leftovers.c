#include "extract/leftovers.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/folder.h"
#include "extract/manifest.h"

bool leftovers_check(const char *folder, bool replace)
{
    struct map entries = {0};
    bool has_loaded = false;

    folder_list(&entries, folder);
    MAP_EACH (entry, &entries, void) {
        const struct span name = map_key(entry);

        if (span_ends(name, SPAN(".mq.loading")))
            fault(NULL,
                  "%s/%.*s shows that a load is running, or was interrupted or unclear: settle "
                  "that first; run reload.sh there without -y to see how",
                  folder, SPAN_ARG(name));
        has_loaded |= span_ends(name, SPAN(".mq.loaded"));
    }
    map_free(&entries);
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
    struct map entries = {0};

    folder_list(&entries, folder);
    MAP_EACH (entry, &entries, void)
        if (span_ends(map_key(entry), SPAN(".mq")) && !map_find(names, map_key(entry)))
            warning(NULL, "%s/%.*s is not from this run, so reload.sh will not load it", folder,
                    SPAN_ARG(map_key(entry)));
    map_free(&entries);
}
