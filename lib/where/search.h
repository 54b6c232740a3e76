/* Looks for text in messages, whatever their code page and however the stream escapes them. */
#ifndef MQLOG_WHERE_SEARCH_H
#define MQLOG_WHERE_SEARCH_H

#include "base/memory.h"
#include "stream/row.h"

/* All zeros finds nothing. */
struct search {
    ARRAY(struct buf) texts; /* as the user gave them */
    ARRAY(struct buf)
    forms; /* those, and the same in other code pages, for bodies with a wrong label */
    struct buf bytes;
};

void search_add(struct search *search, struct span text);

/* Whether any of the texts is in the row's body, `text` or properties. */
bool search_matches(struct search *search, const struct row *row);
void search_free(struct search *search);

#endif
