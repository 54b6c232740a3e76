/* Draws a finished chart as one self-contained SVG: for each queue, three strips on one time axis.
 */
#ifndef MQLOG_DEPTH_SVG_H
#define MQLOG_DEPTH_SVG_H

#include "base/sink.h"
#include "depth/chart.h"

void svg_draw(const struct chart *chart, struct sink *out);

#endif
