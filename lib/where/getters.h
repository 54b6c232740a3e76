/* Who got a message, according to the messages of MQ's application activity trace in the input. */
#ifndef MQLOG_WHERE_GETTERS_H
#define MQLOG_WHERE_GETTERS_H

#include "ledger/ledger.h"
#include "mq/unpacked_row.h"

/* A call that took a message. The spans are escaped. */
struct traced_get {
    struct span qmgr, queue;
    struct span getter; /* the application, the user and the connection, in words */
    int32_t operation;  /* an MQXF_ number */
    moment time;
    bool is_open; /* it is under syncpoint, and the trace shows no commit or rollback */
    bool was_undone;
    struct traced_get *next;        /* of the same MsgId */
    struct traced_get *uncommitted; /* the connection's get before this, in one unit of work */
};

/* All zeros is empty. */
struct getters {
    const struct map *only; /* if not NULL, just the MsgIds in it matter */
    struct map by_msgid, by_connection, texts;
    struct unpacked_row message;
    ARRAY(const struct traced_get *) found; /* one for each different getter */
    bool has_more;                          /* than `found` holds */
    bool is_unsure; /* each get that was found may be one that the log shows rolled back */
};

/* Call it for every message. */
void getters_add(struct getters *getters, const struct row *row);

/* These two fill `found`, and return its count. The second is for a message that has no stay. */
size_t getters_of_stay(struct getters *getters, const struct ledger_entry *stay);
size_t getters_of_id(struct getters *getters, const char msgid[ID_SIZE]);

/* What was found: escaped for the column `getter`, and as a sentence. */
void getters_add_cell(const struct getters *getters, struct buf *cell);
void getters_say(const struct getters *getters, struct buf *text);

/* The getter of a stay, or NO_SPAN unless there is surely just one. */
struct span getters_only_one(struct getters *getters, const struct ledger_entry *stay);
void getters_free(struct getters *getters);

#endif
