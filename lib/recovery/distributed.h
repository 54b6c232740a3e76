/*
 * Gathers what is said of distributed queue managers, and judges whether their extents are there.
 * errorlog.c reads error logs as text or JSON: the texts are translated, so ids, header fields and
 * the shape of names come first. mqsc.c reads DISPLAY QMSTATUS, QSTATUS, QMGR and QLOCAL.
 *
 * Give each reader each line, and finish it. Then call linear_judge.
 */
#ifndef MQLOG_RECOVERY_DISTRIBUTED_H
#define MQLOG_RECOVERY_DISTRIBUTED_H

#include "recovery/finding.h"
#include "recovery/inventory.h"

enum log_fact_kind {
    /* From a display. The first three are the marks. */
    FACT_CURRENT,
    FACT_RESTART,
    FACT_MEDIA,
    FACT_QUEUE, /* the MEDIALOG of the queue `text` */
    FACT_EXTENT_SIZE,
    FACT_PRIMARIES,
    FACT_PATH,
    FACT_NO_IMAGES,
    FACT_CIRCULAR,
    /* From an error log. */
    FACT_LOGGED_RESTART, /* which is a cure too */
    FACT_LOGGED_MEDIA,
    FACT_CURE, /* the thing that `text` describes is sound */
    /* Bad news. Where it names no queue manager, it may be of any. */
    FACT_ERROR, /* of the extent `number`, or else of the thing that `text` describes */
    FACT_IMAGE_ERROR,
    FACT_DAMAGE,
    FACT_KINDS
};

enum { MARK_COUNT = FACT_MEDIA + 1 };

struct log_fact {
    enum log_fact_kind kind;
    extent number;   /* or NO_EXTENT */
    extent current;  /* a displayed mark's CURRLOG, or NO_EXTENT */
    uint64_t amount; /* LOGEXTSZ, RECSZ or MEDIASZ in bytes, or LOGPRIM; or 0 */
    unsigned amq;
    moment when; /* of an error log's entry, or of a display's file; or NO_MOMENT */
    struct span qmgr, text;
    struct place place;
};

struct log_facts {
    ARRAY(struct log_fact) all;
    struct map qmgrs, texts; /* each string is stored once */
    bool has_nameless;
};

static inline void log_facts_add(struct log_facts *facts, struct log_fact fact)
{
    fact.qmgr = map_intern(&facts->qmgrs, fact.qmgr);
    fact.text = map_intern(&facts->texts, fact.text);
    facts->has_nameless |= !fact.qmgr.len && fact.kind != FACT_CURE;
    *ARRAY_PUSH(facts->all) = fact;
}

#define NO_ENTRY ((struct log_fact){.number = NO_EXTENT, .when = NO_MOMENT})

/* Set `facts`, set `entry` to NO_ENTRY, and zero the rest. */
struct errorlog {
    struct log_facts *facts;
    struct log_fact entry; /* being read; `amq` is 0 until its message starts */
    bool is_error;
    struct buf text;
    struct buf prefix; /* what stood before the message's id */
    bool has_messages;
};

/* True if the line is JSON, and so of no other reader. */
bool errorlog_take(struct errorlog *log, struct span line, const struct place *place);
void errorlog_finish(struct errorlog *log);

/* The line from its first AMQ message on, whatever stands before that. Empty if it has none. */
struct span amq_message_in(struct span line);

/* Set `facts` and `saved`, and zero the rest. */
struct mqsc {
    struct log_facts *facts;
    moment saved;                      /* when the file was */
    struct span session;               /* the queue manager that runmqsc is connected to */
    struct span queue;                 /* the one on display, if any */
    struct log_fact marks[MARK_COUNT]; /* of the object on display; line 0 if not shown */
    bool is_named;                     /* the object has had its QMNAME or QUEUE */
    bool in_syntax_help;               /* runmqsc is answering a mistyped command */
    bool is_of_zos;                    /* the caller sets this at output from z/OS */
    bool has_displays;
};

void mqsc_take(struct mqsc *reader, struct span line, const struct place *place);
void mqsc_end_session(struct mqsc *reader);

/* Adds a `restart` and a `media` row for each queue manager. */
void linear_judge(const struct log_facts *facts, const struct inventory *inventory,
                  const struct criteria *criteria, finding_list *findings);

#endif
