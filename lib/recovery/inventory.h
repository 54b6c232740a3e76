/* What exists, as -l gives it: log folders, lists of extent names and print log map listings. */
#ifndef MQLOG_RECOVERY_INVENTORY_H
#define MQLOG_RECOVERY_INVENTORY_H

#include "base/source.h"
#include "recovery/extent.h"
#include "recovery/logmap.h"

/* All zeros is empty. */
struct inventory {
    unsigned given;            /* 0 without -l; rises with each */
    struct list_origin origin; /* of the one that is being read */
    struct map folders;        /* of what each -l shows of each folder */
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
    uint64_t extent_size;       /* no whole extent is shorter */
    bool alone; /* all use the same names, so only then can a folder serve that names none */
};

struct holdings {
    bool is_known;      /* some folder is shown to be its own */
    struct map extents; /* by number, of extent */
    extent newest_link; /* a listing shows nothing of where a symbolic link leads; or NO_EXTENT */
    struct list_origin oldest_list;
};

/* Its extents that are not empty or cut short, or only those in its log path. */
struct holdings inventory_extents(const struct inventory *inventory, struct claimant claimant,
                                  bool in_log_path);

#endif
