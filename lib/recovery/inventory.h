/* What exists, as -l gives it: log folders, lists of extent names and print log map listings. */
#ifndef MQLOG_RECOVERY_INVENTORY_H
#define MQLOG_RECOVERY_INVENTORY_H

#include "base/source.h"
#include "recovery/extent.h"
#include "recovery/logmap.h"

typedef ARRAY(extent) extent_list;

struct log_folder {
    struct span owner;   /* as the user gave it, or empty */
    struct span path;    /* with / between its parts; empty for a list of bare names */
    extent_list extents; /* those that are not known to be empty */
};

/* All zeros is empty. */
struct inventory {
    unsigned given;     /* 0 without -l; rises with each */
    struct map folders; /* of struct log_folder */
    struct log_maps maps;
};

/* Reads a folder or a file. `argument` is PATH or QMGR=PATH, and must outlive the inventory. */
void inventory_load(struct inventory *inventory, const char *argument);

void inventory_read(struct inventory *inventory, struct source *source, struct span owner);
void inventory_free(struct inventory *inventory);

/* A queue manager that asks for its extents. */
struct claimant {
    struct span name, log_path; /* either may be empty */
    extent current;             /* its CURRLOG, or NO_EXTENT */
    bool alone; /* all use the same names, so only then can a folder serve that names none */
};

/* Adds its extents, or only those in its log path. False if no such folder is known. */
bool inventory_extents(const struct inventory *inventory, struct claimant claimant,
                       bool in_log_path, extent_list *into);

#endif
