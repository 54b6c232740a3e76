/* A list for -K or -X. The first line is the column's name, or empty for one key a line. */
#include "mq/business_key.h"
#include "target.h"
#include "where/key_list.h"

static void open_in_memory(struct list_file *list, struct span input)
{
    *list = (struct list_file){.column = key_trim(span_take_until(&input, '\n'))};
    source_open_memory(&list->source, "list", input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct key_list keys = {0};
    struct list_file list;

    open_in_memory(&list, span_at(data, size));
    const bool was_read = key_list_read(&keys, &list);

    if (list_close(&list) && was_read) {
        /* Every other entry is looked for, so that some are left to be named. */
        open_in_memory(&list, span_at(data, size));
        for (struct span entry; list_next(&list, &entry);)
            REQUIRE(span_equal(entry, key_trim(entry)) &&
                    (list.entries % 2 == 0 || key_list_has(&keys, entry)));
        REQUIRE(list_close(&list) && keys.matched <= keys.count && keys.count <= list.entries);
        REQUIRE(!key_list_has(&keys, SPAN(" no entry has blanks around it ")));
        key_list_finish(&keys);
        key_list_has_lookalike(&keys, SPAN("001234567890123456789"));
    }
    key_list_free(&keys);
    return 0;
}
