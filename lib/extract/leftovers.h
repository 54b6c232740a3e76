/* What an earlier replay left in the folder, which a new one must neither repeat nor erase. */
#ifndef MQLOG_EXTRACT_LEFTOVERS_H
#define MQLOG_EXTRACT_LEFTOVERS_H

#include "base/map.h"

/*
 * A fault if a load in the folder is running or unclear, or if a file was loaded from it and
 * `replace` is false. Returns whether one was loaded.
 */
bool leftovers_check(const char *folder, bool replace);

/* Renames manifest.tsv, if there is one, to the first manifest-N.tsv that is free. */
void leftovers_keep_manifest(const char *folder);

/* Warns of each unload file in the folder whose name is not a key of `names`. */
void leftovers_warn_of_files(const char *folder, const struct map *names);

#endif
