/* Looks for text in messages, whatever their code page and however the stream escapes them. */
#ifndef MQLOG_WHERE_SEARCH_H
#define MQLOG_WHERE_SEARCH_H

#include "stream/row.h"
#include "where/needles.h"

/* All zeros finds nothing. */
struct search {
    struct needles texts; /* as the user gave them */
    struct needles forms; /* those, and the same in other code pages, for a wrong label */
    struct buf bytes;
};

static inline bool search_is_asked(const struct search *search)
{
    return map_count(&search->texts.all) > 0;
}

void search_add(struct search *search, struct span text);

/* Whether any of the texts is in the row's body, `text` or properties. */
bool search_matches(struct search *search, const struct row *row);
void search_free(struct search *search);

#endif
