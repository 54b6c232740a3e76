/* An object catalogue: whatever name it gives is one that MQ allows. */
#include "input/catalogue.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct catalogue catalogue = {0};
    struct source source;

    source_open_memory(&source, "input", span_at(data, size));
    if (catalogue_read(&catalogue, &source))
        REQUIRE(map_count(&catalogue.queues) > 0);
    MAP_EACH (queue, &catalogue.queues, void) {
        const struct span name = catalogue_name(&catalogue, map_key(queue), NO_SPAN, NULL);

        REQUIRE(name.len == 0 || is_queue_name(name));
    }
    source_close(&source);
    map_free(&catalogue.queues);
    return 0;
}
