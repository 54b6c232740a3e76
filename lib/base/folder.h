/* The names in a folder. */
#ifndef MQLOG_BASE_FOLDER_H
#define MQLOG_BASE_FOLDER_H

#include "base/map.h"

/*
 * Adds each name but "." and ".." to a map that has no values, in sorted order. A false result
 * leaves the reason in errno.
 */
MUST_CHECK bool folder_try_list(struct map *names, const char *folder);

/* The same, where a folder that cannot be read is a fault. */
void folder_list(struct map *names, const char *folder);

#endif
