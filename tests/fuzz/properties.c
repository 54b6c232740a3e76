/* A stored properties block. What goes into an MQRFH2 must come out of it again. */
#include "extract/rfh2.h"
#include "target.h"

static void count(void *context, const struct property *property)
{
    (void)property;
    ++*(size_t *)context;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t stored = 0, carried = 0;
    struct property_reader reader = {.visit = count, .context = &stored};
    struct rfh2_builder builder = {0};
    struct unpacked_row message = {0};
    struct span rest;

    properties_read_stored(&reader, buf_set(&message.properties, span_at(data, size)));
    descriptor_reset(&message.md);
    if (rfh2_insert(&builder, &message, &rest) && builder.front.len) {
        chain_walk(&message.chain, buf_span(&builder.front), descriptor_labels(&message.md));
        REQUIRE(message.chain.count == 1 && !message.chain.problem);
        reader.context = &carried;
        REQUIRE(!properties_read_rfh2(&reader, &message.chain.headers[0]) || carried == stored);
    }
    property_reader_free(&reader);
    rfh2_builder_free(&builder);
    unpacked_row_free(&message);
    return 0;
}
