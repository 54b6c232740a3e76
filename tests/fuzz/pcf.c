/* PCF, bare and in an MQEPH: any bytes give one line of valid UTF-8, of a bounded size. */
#include "base/unicode.h"
#include "fuzz/target.h"
#include "mq/codepage.h"
#include "mq/pcf_text.h"

static void describe(struct span body, struct labels labels)
{
    struct buf text = {0};
    struct chain chain;

    chain_walk(&chain, body, labels);
    const char *problem = pcf_text_add(&text, &chain);

    REQUIRE(text.len <= 8 * body.len);
    REQUIRE(utf8_is_valid(buf_span(&text)));
    REQUIRE(span_index(buf_span(&text), '\n') == NOT_FOUND);
    REQUIRE(problem || text.len || !body.len || chain.problem);
    buf_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    describe(span_at(data, size), (struct labels){.format = "MQADMIN"});
    describe(span_at(data, size), (struct labels){.format = "MQEVENT", .ccsid = CCSID_EBCDIC});
    describe(span_at(data, size), (struct labels){.format = "MQHEPCF", .ccsid = CCSID_LATIN1});
    return 0;
}
