/*
 * The text of the `attrs` column: key=value words. The keys that programs act on are listed here,
 * and stream/row.h gets and sets them. Those of the descriptor and of the headers stand in their
 * own tables under mq/.
 */
#ifndef MQLOG_STREAM_ATTRS_H
#define MQLOG_STREAM_ATTRS_H

#include "base/buf.h"
#include "base/moment.h"

/* clang-format off */
#define ATTR_KEYS(X) \
    X(RAW, "raw") X(QMGR, "qmgr") X(ERROR, "error") X(WARNING, "warning") X(ASSUMED, "assumed") \
    X(UNTIL, "until") X(PREV, "prev") X(FIRST, "first") X(PARTS, "parts") X(TYPE, "type") \
    X(QID, "qid") X(SIZE, "size") X(JOINED, "joined") X(INTACT, "intact") X(UNREAD, "unread") \
    X(NODATA, "nodata") X(DOUBT, "doubt") X(OPEN, "open") X(CLOCK, "clock") \
    X(ARRIVAL, "arrival") X(USER, "user") X(APPL, "appl") X(EXPIRY, "expiry") X(PROPS, "props") \
    X(HEADERS, "headers") X(DLH_REASON, "dlh.reason") X(DLH_DESTQ, "dlh.destq") \
    X(DLH_DESTQM, "dlh.destqm") X(DLH_APPL, "dlh.appl") X(XQH_DESTQ, "xqh.destq") \
    X(XQH_DESTQM, "xqh.destqm") X(XQH_MSGID, "xqh.msgid") X(JMS_DST, "prop.jms.Dst") \
    X(PUT, "put") X(DISPLACED, "displaced") X(GAP, "gap") X(PUTS, "puts") X(GETS, "gets") \
    X(ROWS, "rows") X(PARTIAL, "partial") X(LIVE, "live") X(FILE, "file") X(KEY, "key") X(RULE, "rule") \
    X(ACTION, "action") X(TARGET, "target") X(TARGETQM, "targetqm") X(FALLBACK, "fallback") \
    X(DESTQM, "destqm") X(LRECSIZE, "lrecsize") X(SLACK, "slack") X(LAST, "last") \
    X(CLOSED, "closed") X(MAYBESLOT, "maybeslot") X(SKIPPED, "skipped") \
    X(UNKNOWN, "unknown") X(DIGEST, "digest") X(WHY, "why") X(JOINS, "joins") X(LOGGED, "logged") \
    X(MASKED, "masked") X(VERDICT, "verdict") X(ACCEPTED, "accepted") X(UNCHOSEN, "unchosen") \
    X(FORQ, "forq") X(FORQM, "forqm") X(NOROUTE, "noroute") X(UNJOINED, "unjoined") \
    X(REPORT, "report") X(FEEDBACK, "feedback") X(TOPIC, "prop.mqps.Top")
/* clang-format on */

#define AS_ENUMERATOR(name, text) ATTR_##name,
enum attr { ATTR_KEYS(AS_ENUMERATOR) ATTR_COUNT };
#undef AS_ENUMERATOR

extern const struct span attr_keys[ATTR_COUNT];

/* ATTR_COUNT if the key is not in the list. */
enum attr attr_named(struct span key);

/* Where the value of each listed key lies in an `attrs`. All zeros is empty. */
struct attrs_index {
    bool has[ATTR_COUNT];
    struct {
        uint32_t at, len;
    } value[ATTR_COUNT];
    uint16_t keys[ATTR_COUNT]; /* those that it has */
    size_t key_count;
};

static inline void attrs_index_value(struct attrs_index *index, enum attr attr, size_t at,
                                     size_t len)
{
    index->keys[index->key_count++] = (uint16_t)attr;
    index->has[attr] = true;
    index->value[attr].at = (uint32_t)at;
    index->value[attr].len = (uint32_t)len;
}

/* Adds the words that start at `from`. Of a key that is repeated, the first counts. */
void attrs_index_words(struct attrs_index *index, struct span attrs, size_t from);

/* Takes the next word. Both parts stay escaped. False when there is none. */
bool attrs_next(struct span *attrs, struct span *key, struct span *value);

/* The escaped value of any key; empty if it is not there. */
struct span attrs_find(struct span attrs, struct span key);

/* Takes off the .2 or .3 that a repeated key ends in. `*use` is that number, or 1. */
struct span key_without_use(struct span key, unsigned *use);

/* Starts a word, and gives room for its escaped value, which the caller adds. */
static inline char *attrs_open_with_room(struct buf *out, struct span key, size_t room)
{
    const size_t before = out->len;
    char *to = buf_room(out, key.len + 2 + room);

    out->len = before + (before > 0) + key.len + 1;
    *to = ' ';
    to = span_copy(to + (before > 0), key);
    *to = '=';
    return to + 1;
}

static inline void attrs_open(struct buf *out, struct span key)
{
    attrs_open_with_room(out, key, 0);
}

/* These two add nothing for an empty value. */
void attrs_add_bytes(struct buf *out, enum attr attr, struct span bytes);
void attrs_add_escaped(struct buf *out, enum attr attr, struct span value);

#endif
