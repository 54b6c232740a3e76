#include "base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#include "base/notice.h"

bool folder_try_list(struct map *names, const char *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);

    if (count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
            map_intern(names, span_of(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

void folder_list(struct map *names, const char *folder)
{
    if (!folder_try_list(names, folder))
        fault(NULL, "cannot read %s: %s", folder, strerror(errno));
}
