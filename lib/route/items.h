/*
 * Takes apart one line of dspmqrte's text. An item is a heading such as "Operation:", or a label
 * with a value that is 'quoted', X'hex' or bare. A line that someone has retyped may hold several.
 */
#ifndef MQLOG_ROUTE_ITEMS_H
#define MQLOG_ROUTE_ITEMS_H

#include "base/span.h"

struct dspmqrte_item {
    struct span label, value; /* without colon, quotes or padding */
    bool is_heading;
    bool is_cut; /* its closing quote is missing */
};

/* False if the line does not go on with a label. */
bool item_take(struct span *line, struct dspmqrte_item *item);

/* Takes the next 'name' in a sentence, whose words may have apostrophes of their own. */
bool quoted_name_take(struct span *sentence, struct span *name);

#endif
