/* The table of hops: a row for each operation, with a note on what a reader should know of it. */
#ifndef MQLOG_ROUTE_HOP_TABLE_H
#define MQLOG_ROUTE_HOP_TABLE_H

#include "route/routes.h"
#include "stream/table.h"

#define HOP_COLUMNS "route hop time delta elapsed qmgr appl operation object note"

void routes_list(const struct routes *routes, struct table *table);

#endif
