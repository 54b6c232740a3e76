/*
 * The topology that the routes really used, as Graphviz text: queue managers as boxes, channels as
 * arrows with their delays, and the queues that messages were delivered to as ellipses.
 */
#ifndef MQLOG_ROUTE_GRAPH_H
#define MQLOG_ROUTE_GRAPH_H

#include "route/links.h"

void graph_write(struct sink *sink, const struct routes *routes, const struct links *links);

#endif
