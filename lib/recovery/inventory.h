/*
 * What exists, as -l gives it: log folders, lists of extent names, and listings of print log map
 * (CSQJU004), which say which data sets hold which part of a z/OS queue manager's log.
 */
#ifndef MQLOG_RECOVERY_INVENTORY_H
#define MQLOG_RECOVERY_INVENTORY_H

#include "base/map.h"
#include "base/memory.h"
#include "base/source.h"
#include "recovery/extent.h"
#include "recovery/finding.h"

struct data_set {
    struct span name;
    uint64_t first, last; /* RBAs */
    moment start, end;    /* of its records, on the listing's clock; NO_MOMENT if not shown */
    bool unusable;        /* NEW or STOPPED */
};

struct log_map {
    struct origin origin;
    ARRAY(struct data_set) data_sets;
    uint64_t highest_written; /* 0 if not shown */
    uint64_t reach;           /* that, or the start of a later data set */
    moment written_at;        /* when the highest was written, or NO_MOMENT */
    bool has_active_logs;
    bool damaged;
};

/* All zeros is empty. */
struct inventory {
    unsigned given;       /* 0 without -l; rises with each */
    struct origin origin; /* of the one that is being read */
    struct map folders;   /* of what each -l shows of each folder */
    ARRAY(struct log_map) maps;
    struct map names; /* of data sets */
};

/* Reads a folder or a file. `argument` is PATH or QMGR=PATH, and must outlive the inventory. */
void inventory_load(struct inventory *inventory, const char *argument);

void inventory_read(struct inventory *inventory, struct source *source);
void inventory_free(struct inventory *inventory);

/* Set `inventory`, and zero the rest, for each file. A file may hold several listings. */
struct log_map_reader {
    struct inventory *inventory;
    bool started;
    unsigned section, sections_seen; /* a bit for each */
    bool in_entry, has_times, has_lrsns;
};

void log_map_take(struct log_map_reader *reader, struct span line, const struct place *place);

/* The bit of the section that the line heads, or 0. Only such a listing has these headings. */
unsigned log_map_section(struct span line);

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
    struct origin oldest_list;
    int64_t current_written, next_written; /* the times of CURRLOG and the few after it, or 0 */
};

/* Its extents that are not empty or cut short, or only those in its log path. */
struct holdings inventory_extents(const struct inventory *inventory, struct claimant claimant,
                                  bool in_log_path);

#endif
