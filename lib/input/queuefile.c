/*
 * Reads the file in which a queue manager keeps a queue on disk. After its header, the file is
 * blocks of one size. The header starts chains that lead through the live messages. A consumed
 * message is on no chain, but can still be read until its blocks are used again.
 */
#include "input/readers.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/spool.h"
#include "mq/stored.h"

enum {
    BLOCK = STORED_BLOCK,
    VERSION_AT = 4,
    HEADER_SIZE_AT = 8,
    FIRST_BLOCK_AT = 20,
    CHAINS_AT = 36,
    CHAINS = 20,
    NAME_AT = 204
};

#define END_OF_CHAIN UINT64_MAX

struct queuefile {
    struct row_maker *maker;
    struct place place;
    int fd;            /* where the file can be read in place, and otherwise -1 */
    struct spool copy; /* of input that cannot */
    uint64_t size, first_block;
    struct layout layout;
    enum byte_order order;
    char name[NAME_SIZE + 1];
    bool *taken; /* for each block, whether it belongs to a message already read */
    bool has_broken_chain;
    struct buf image, scratch;
};

/* Adds the bytes at `offset`, or those of them that the file has. */
static struct span add_bytes(struct queuefile *file, struct buf *out, uint64_t offset, size_t len)
{
    const size_t start = out->len;

    if (offset > file->size || len > file->size - offset)
        len = offset > file->size ? 0 : (size_t)(file->size - offset);
    if (file->fd < 0)
        spool_copy(&file->copy, offset, buf_room(out, len), len);
    else if (!io_read_at(file->fd, offset, buf_room(out, len), len))
        fault(&file->place, "cannot read: %s", strerror(errno));
    out->len += len;
    return span_from(buf_span(out), start);
}

/* A block, or more where a message's header is longer than one. */
static struct span view_block(struct queuefile *file, uint64_t offset)
{
    const size_t header = (size_t)file->layout.item[LAYOUT_HEADER_SIZE];

    return add_bytes(file, buf_clear(&file->scratch), offset, header > BLOCK ? header : BLOCK);
}

static bool is_block(const struct queuefile *file, uint64_t offset)
{
    return offset >= file->first_block && offset < file->size &&
           (offset - file->first_block) % BLOCK == 0;
}

static size_t block_number(const struct queuefile *file, uint64_t offset)
{
    return (size_t)((offset - file->first_block) / BLOCK);
}

/* Whether a message, or a piece of one, was written at this block. */
static bool starts_a_piece(struct queuefile *file, uint64_t offset)
{
    const struct span bytes = view_block(file, offset);
    struct stored stored;
    struct part_header part;

    return part_header_read(&part, bytes) ||
           (!stored_read(&stored, bytes, &file->layout, file->order) &&
            (stored.map_index == UINT32_MAX || stored.map_index == block_number(file, offset) + 1));
}

/* Adds up to `len` bytes of a piece from `skip` on, and takes its blocks. */
static const char *add_piece(struct queuefile *file, uint64_t offset, size_t skip, size_t len,
                             bool live)
{
    const size_t start = file->image.len;
    const struct span bytes = add_bytes(file, &file->image, offset + skip, len);

    for (size_t at = 0; at < skip + bytes.len; at += BLOCK) {
        bool *taken = &file->taken[block_number(file, offset + at)];

        if (*taken || (!live && at > 0 && starts_a_piece(file, offset + at))) {
            file->image.len = start + at - smaller(at, skip);
            return live ? "the message's pieces loop, or overlap another message"
                        : "the message has been partly overwritten";
        }
        *taken = true;
    }
    return bytes.len < len ? "the file ends inside the message" : NULL;
}

/* Puts the header and all pieces in `file->image`. Returns what is wrong, or NULL. */
static const char *gather(struct queuefile *file, const struct stored *stored, uint64_t offset,
                          bool live)
{
    const size_t total = stored_size(stored);
    const size_t given = (size_t)file->layout.item[LAYOUT_PART_HEADER_SIZE];
    struct part_header part = {stored->next_piece, stored->blocks};
    size_t leeway = 0; /* the headers of later pieces may be longer than they are taken to be */

    buf_clear(&file->image);
    for (size_t skip = 0;; skip = given ? smaller(given, BLOCK - 1) : PART_HEADER_LEAST) {
        const size_t room = (part.blocks ? part.blocks : 1) * (size_t)BLOCK - skip;
        const size_t len = smaller(room, total - file->image.len);
        const char *problem = add_piece(file, offset, skip, len, live);

        leeway += skip ? PART_HEADER_MOST - PART_HEADER_LEAST : 0;
        if (!problem && room - len > leeway + (part.next_piece ? 0 : BLOCK - 1))
            return "the message has more blocks than its length needs, so the layout may be wrong";
        if (problem || file->image.len == total)
            return problem;
        if (part.next_piece == 0)
            return "the message is longer than its pieces";
        offset = file->first_block + (uint64_t)(part.next_piece - 1) * BLOCK;
        if (!is_block(file, offset))
            return "the message's next piece lies outside the file";
        if (!part_header_read(&part, view_block(file, offset)))
            return "the message's next piece has been overwritten";
    }
}

static void send(struct queuefile *file, uint64_t offset, const char *live, const char *problem)
{
    struct row_maker *maker = file->maker;
    struct row *row = row_maker_start(maker, OP_MSG, ++maker->messages, SPAN(RAW_RECORD), NO_SPAN);
    struct number_text slot;

    row_set_name(row, COL_QUEUE, span_of(file->name));
    row_set_body(row, buf_span(&file->image));
    if (is_block(file, offset))
        row->col[COL_SLOT] = number_format(&slot, (uint64_t)block_number(file, offset) + 1);
    row_set_attr(row, ATTR_LIVE, span_of(live));
    row_maker_send(maker, file->place.file, (struct flaw){problem, 0});
}

static const char *check_link(struct queuefile *file, uint64_t offset)
{
    const char *problem = NULL;

    if (offset != END_OF_CHAIN && !is_block(file, offset))
        problem = "the chain of live messages points outside the file, or between its blocks";
    else if (offset != END_OF_CHAIN && file->taken[block_number(file, offset)])
        problem = "the chain of live messages loops";
    file->has_broken_chain |= problem != NULL;
    return problem;
}

static void read_chain(struct queuefile *file, uint64_t offset)
{
    const char *broken = check_link(file, offset);
    struct stored stored;

    buf_clear(&file->image);
    if (broken)
        send(file, END_OF_CHAIN, "yes", broken);
    for (; !broken && offset != END_OF_CHAIN; offset = stored.next_message) {
        const char *problem =
            stored_read(&stored, view_block(file, offset), &file->layout, file->order);

        if (problem) {
            file->has_broken_chain = file->taken[block_number(file, offset)] = true;
            buf_set(&file->image, buf_span(&file->scratch));
            send(file, offset, "yes", problem);
            return;
        }
        problem = gather(file, &stored, offset, true);
        broken = check_link(file, stored.next_message);
        send(file, offset, "yes", problem ? problem : broken);
    }
}

/* Messages on no chain were consumed. But where a chain is broken, they may be its lost end. */
static void read_unchained(struct queuefile *file)
{
    const char *live = file->has_broken_chain ? "unknown" : "no";
    struct stored stored;

    for (uint64_t offset = file->first_block; offset < file->size; offset += BLOCK) {
        if (file->taken[block_number(file, offset)])
            continue;
        if (kind_of_start(view_block(file, offset)) == INPUT_QUEUE_FILE) {
            failure(&file->place,
                    "another queue file starts at byte %" PRIu64
                    ": name queue files one by one, not joined",
                    offset);
            return;
        }
        if (!stored_starts(buf_span(&file->scratch)))
            continue;
        const char *problem =
            stored_read(&stored, buf_span(&file->scratch), &file->layout, file->order);

        if (problem)
            buf_set(&file->image, buf_span(&file->scratch));
        send(file, offset, live, problem ? problem : gather(file, &stored, offset, false));
    }
}

static void open_image(struct queuefile *file, struct source *source)
{
    struct stat status;

    if (source->fd >= 0 && fstat(source->fd, &status) == 0 && S_ISREG(status.st_mode) &&
        lseek(source->fd, 0, SEEK_CUR) == (off_t)source->bytes_read) {
        file->fd = source->fd;
        file->size = (uint64_t)status.st_size;
        return;
    }
    for (struct span bytes; (bytes = source_peek(source, 1)).len; source_skip(source, bytes.len, 0))
        spool_add(&file->copy, bytes);
    file->size = file->copy.end;
}

static bool read_file_header(struct queuefile *file, uint64_t chains[CHAINS])
{
    const struct span header = view_block(file, 0);

    file->order = order_of_small_number(header, VERSION_AT);
    if (header.len < NAME_AT + NAME_SIZE || file->order == ORDER_UNKNOWN)
        return false;
    file->first_block = read_u32(header, FIRST_BLOCK_AT, file->order);
    span_store(file->name, sizeof file->name, span_unpadded(span_part(header, NAME_AT, NAME_SIZE)));
    /* An alias, remote or model queue, or one that never held a message, ends with its header. */
    bool is_only_header = file->size < file->first_block &&
                          file->size == read_u32(header, HEADER_SIZE_AT, file->order);

    for (size_t i = 0; i < CHAINS; i++) {
        chains[i] = read_u64(header, CHAINS_AT + 8 * i, file->order);
        is_only_header = is_only_header && chains[i] == END_OF_CHAIN;
    }
    if (is_only_header)
        file->first_block = file->size;
    return file->first_block >= BLOCK && file->first_block <= file->size;
}

void queuefile_read(struct row_maker *maker, struct source *source)
{
    struct queuefile file = {
        .maker = maker, .place.file = source->place.file, .fd = -1, .copy.memory_limit = 4 * MIB};
    const uint64_t before = maker->messages;
    uint64_t chains[CHAINS];

    if (maker->layout)
        file.layout = *maker->layout;
    else
        layout_reset(&file.layout);
    open_image(&file, source);
    if (read_file_header(&file, chains)) {
        file.taken = memory_zeroed(block_number(&file, file.size) + 1, sizeof *file.taken);
        for (size_t i = 0; i < CHAINS; i++)
            read_chain(&file, chains[i]);
        read_unchained(&file);
        if ((file.size - file.first_block) % BLOCK)
            warning(&file.place, "the queue file ends inside a block, so it was cut short: copy it "
                                 "again, as binary");
        else if (maker->messages == before)
            warning(&file.place, "the queue file holds no message");
    } else {
        failure(&file.place,
                "the queue file's header is cut short or not understood: copy it again, as binary");
    }
    free(file.taken);
    spool_free(&file.copy);
    buf_free(&file.image);
    buf_free(&file.scratch);
}
