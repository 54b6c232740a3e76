#include "cli/files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "base/buf.h"
#include "base/notice.h"

enum { QMGR_NAME_LIMIT = 48 };

/* A night's stream is DATE-NUMBER.tsv, with a further ending once it has been compressed. */
#define NIGHT_PATTERN "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]-[0-9]*.tsv"

static void add(struct file_list *list, const char *folder, const char *name, struct span qmgr)
{
    struct buf path = {0};

    buf_printf(&path, "%s%s%s%c", folder,
               *folder && !span_ends(span_of(folder), SPAN("/")) ? "/" : "", name, '\0');
    *ARRAY_PUSH(list->all) = (struct named_file){path.ptr, qmgr, NULL};
}

void files_add(struct file_list *list, const char *path)
{
    add(list, "", path, NO_SPAN);
    list->all.items[list->all.count - 1].operand = path;
}

static int is_night(const struct dirent *entry)
{
    return fnmatch(NIGHT_PATTERN, entry->d_name, 0) == 0 ||
           fnmatch(NIGHT_PATTERN ".*", entry->d_name, 0) == 0;
}

/* A night that is there in two forms, as while gzip is at work, is read in the plain one. */
static bool add_nights(struct file_list *list, const char *folder, struct span qmgr)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_night, alphasort);

    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;

        if (i == 0 || strncmp(name, entries[i - 1]->d_name, strcspn(name, ".") + 1) != 0)
            add(list, folder, name, qmgr);
    }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return count > 0;
}

static bool is_of_qmgr_name(char c)
{
    return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z') || is_one_of(c, "._/%");
}

void files_add_operand(struct file_list *list, const char *operand)
{
    struct span qmgr = span_at(operand, strcspn(operand, "="));
    const char *const typed = operand;
    size_t first = list->all.count;
    struct stat status;

    if (qmgr.len && qmgr.len <= QMGR_NAME_LIMIT && operand[qmgr.len] && operand[qmgr.len + 1] &&
        span_all(qmgr, is_of_qmgr_name) && lstat(operand, &status) != 0)
        operand += qmgr.len + 1;
    else
        qmgr = NO_SPAN;
    if (strcmp(operand, "-") == 0 || !add_nights(list, operand, qmgr))
        add(list, "", operand, qmgr);
    for (; first < list->all.count; first++)
        list->all.items[first].operand = typed;
}

void files_free(struct file_list *list)
{
    for (size_t i = 0; i < list->all.count; i++)
        free(list->all.items[i].path);
    free(list->all.items);
    *list = (struct file_list){0};
}
