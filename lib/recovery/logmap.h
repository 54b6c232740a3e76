/*
 * Reads the listing of print log map (CSQJU004): which data sets hold which part of a z/OS queue
 * manager's log. Values are told by their shape, since the columns vary.
 */
#ifndef MQLOG_RECOVERY_LOGMAP_H
#define MQLOG_RECOVERY_LOGMAP_H

#include "base/map.h"
#include "base/memory.h"
#include "base/moment.h"
#include "base/notice.h"

struct data_set {
    struct span name;
    uint64_t first, last; /* RBAs */
    moment start, end;    /* of its records, on the listing's clock; NO_MOMENT if not shown */
    bool unusable;        /* NEW or STOPPED */
};

/* One -l. */
struct list_origin {
    struct span owner; /* as the user gave it, or empty */
    const char *file;
    moment saved; /* NO_MOMENT for a folder or a pipe, which show the present */
};

static inline void keep_oldest(struct list_origin *oldest, struct list_origin origin)
{
    if (origin.saved != NO_MOMENT && (!oldest->file || origin.saved < oldest->saved))
        *oldest = origin;
}

struct log_map {
    struct list_origin origin;
    ARRAY(struct data_set) data_sets;
    uint64_t highest_written; /* 0 if not shown */
    moment written_at;        /* when that was, or NO_MOMENT */
    bool has_active_logs;
    bool damaged;
};

struct log_maps {
    ARRAY(struct log_map) all;
    struct map names;
};

/* Set `maps` and `origin`, and zero the rest, for each file. A file may hold several listings. */
struct log_map_reader {
    struct log_maps *maps;
    struct list_origin origin;
    bool started;
    unsigned section, sections_seen; /* a bit for each */
    bool in_entry, has_times, has_lrsns;
};

void log_map_take(struct log_map_reader *reader, struct span line, const struct place *place);
void log_maps_free(struct log_maps *maps);

/* The bit of the section that the line heads, or 0. Only such a listing has these headings. */
unsigned log_map_section(struct span line);

#endif
