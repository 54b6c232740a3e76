/* What exists, as -l gives it: log folders, lists of extent names and print log map listings. */
#ifndef MQLOG_RECOVERY_INVENTORY_H
#define MQLOG_RECOVERY_INVENTORY_H

#include "base/source.h"
#include "recovery/extent.h"
#include "recovery/logmap.h"

typedef ARRAY(extent) extent_list;

struct log_folder {
    struct span owner; /* as the user gave it, or empty */
    struct span path;  /* empty for a list of bare names */
    extent_list extents;
};

/* All zeros is empty. */
struct inventory {
    bool given;
    struct map folders; /* of struct log_folder */
    struct log_maps maps;
};

/* Reads a folder or a file. `argument` is PATH or QMGR=PATH, and must outlive the inventory. */
void inventory_load(struct inventory *inventory, const char *argument);

void inventory_read(struct inventory *inventory, struct source *source, struct span owner);
void inventory_free(struct inventory *inventory);

/*
 * Adds the extents that are known to be this queue manager's; false if no folder is. Every queue
 * manager uses the same names, so a folder that names none serves only one that is `alone`.
 */
bool inventory_extents(const struct inventory *inventory, struct span qmgr, bool alone,
                       extent_list *into);

#endif
