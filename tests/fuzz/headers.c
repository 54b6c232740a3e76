/* A body with its chain of headers, after eight bytes of Format and two of CCSID. */
#include "support/stages.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span input = span_at(data, size);
    struct buf attrs = {0};

    if (size < FORMAT_SIZE + 2)
        return 0;
    buf_printf(&attrs, "raw=" RAW_MESSAGE " ccsid=%u", read_u16(input, FORMAT_SIZE, ORDER_BIG));
    stages_run_record(OP_MSG, buf_span(&attrs), span_first(input, FORMAT_SIZE),
                      span_from(input, FORMAT_SIZE + 2));
    buf_free(&attrs);
    return 0;
}
