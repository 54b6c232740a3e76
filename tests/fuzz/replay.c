/* Runs a fuzz target on each file named, without a fuzzer, and prints how many there were. */
#include <stdio.h>

#include "base/buf.h"
#include "base/memory.h"
#include "target.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        struct buf bytes = {0};

        REQUIRE(file);
        while (!feof(file) && !ferror(file))
            bytes.len += fread(buf_room(&bytes, BUFSIZ), 1, BUFSIZ, file);
        fclose(file);

        /* With no room to spare, a sanitizer sees a read past the end. */
        bytes.ptr = memory_resize(bytes.ptr, bytes.len);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes.ptr, bytes.len);
        buf_free(&bytes);
    }
    printf("%d\n", argc - 1);
    return 0;
}
