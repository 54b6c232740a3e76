#include "base/sink.h"

#include <errno.h>
#include <unistd.h>

#include "base/io.h"
#include "base/notice.h"

static _Noreturn void cannot_write(const struct sink *sink)
{
    fault(NULL, "cannot write %s: %s", sink->name, strerror(errno));
}

static void send(struct sink *sink, struct span bytes)
{
    if (sink->spool) {
        spool_add(sink->spool, bytes);
        return;
    }
    if (sink->before_write && bytes.len)
        sink->before_write();
    if (!io_write(sink->fd, bytes))
        cannot_write(sink);
}

void sink_flush(struct sink *sink)
{
    const struct span bytes = buf_span(&sink->pending);

    buf_clear(&sink->pending);
    send(sink, bytes);
}

void sink_write(struct sink *sink, struct span bytes)
{
    if (bytes.len < SINK_BLOCK) {
        buf_add(&sink->pending, bytes);
        sink_settle(sink);
        return;
    }
    sink_flush(sink);
    send(sink, bytes);
}

void sink_close(struct sink *sink)
{
    sink_flush(sink);
    buf_free(&sink->pending);
    if (close(sink->fd) != 0)
        cannot_write(sink);
}
