/*
 * load-probe: stands in for a queue manager that stores messages in a layout drawn from a seed. It
 * loads and unloads the unload file on standard input, and writes its log as a constructed dump.
 * With -e it acts out other events with those messages, one a line:
 *
 *   load | unload | clear | image  QUEUE      overfill QUEUE MAXDEPTH      stop      advance
 *
 * Like support/dumptext.h, it shares no table with the product.
 */
#include <stdio.h>

#include "base/hex.h"
#include "base/map.h"
#include "cli/cli.h"
#include "support/headers.h"

static const struct program program = {
    "load-probe", "a:be:ks:x:",
    "load-probe [-bk] [-s SEED] [-a FILE] [-e EVENTS] [-x NAME]\n"
    "  -a  write the layout that was used\n"
    "  -b  a big-endian queue manager\n"
    "  -e  the file of events\n"
    "  -k  keep an RFH2 in the body\n"
    "  -x  do not store this field",
    0};

/* `code` is that of the unload file, and `kind` is n for a number, t for text and x for hex. */
static struct field {
    const char *name, *code;
    char kind;
    size_t size, at;
    char value[48];
} fields[] = {
#define FIELD(name, code, kind, size)                                                              \
    {                                                                                              \
        name, code, kind, size, 0, ""                                                              \
    }
    FIELD("HeaderVersion", "", 0, 4),
    FIELD("StrucId", "", 0, 4),
    FIELD("Version", "VER", 'n', 4),
    FIELD("Priority", "PRI", 'n', 4),
    FIELD("Persistence", "PER", 'n', 4),
    FIELD("NextMessage", "", 0, 8),
    FIELD("NextPiece", "", 0, 4),
    FIELD("MapIndex", "", 0, 4),
    FIELD("Blocks", "", 0, 2),
    FIELD("HeaderLength", "", 0, 2),
    FIELD("BodyLength", "", 0, 4),
    FIELD("ArrivalHigh", "", 0, 4),
    FIELD("ArrivalLow", "", 0, 4),
    FIELD("PropertiesLength", "", 0, 4),
    FIELD("Report", "RPT", 'n', 4),
    FIELD("MsgType", "MST", 'n', 4),
    FIELD("Expiry", "EXP", 'n', 4),
    FIELD("Feedback", "FDB", 'n', 4),
    FIELD("Encoding", "ENC", 'n', 4),
    FIELD("CodedCharSetId", "CCS", 'n', 4),
    FIELD("Format", "FMT", 't', 8),
    FIELD("MsgId", "MSI", 'x', 24),
    FIELD("CorrelId", "COI", 'x', 24),
    FIELD("ReplyToQ", "RTQ", 't', 48),
    FIELD("ReplyToQMgr", "RTM", 't', 48),
    FIELD("UserIdentifier", "USR", 't', 12),
    FIELD("AccountingToken", "ACC", 'x', 32),
    FIELD("ApplIdentityData", "AIX", 'x', 32),
    FIELD("PutApplType", "PAT", 'n', 4),
    FIELD("PutApplName", "PAN", 't', 28),
    FIELD("PutDate", "PTD", 't', 8),
    FIELD("PutTime", "PTT", 't', 8),
    FIELD("ApplOriginData", "AOX", 'x', 4),
    FIELD("GroupId", "GRP", 'x', 24),
    FIELD("MsgSeqNumber", "MSQ", 'n', 4),
    FIELD("Offset", "OFF", 'n', 4),
    FIELD("MsgFlags", "MSF", 'n', 4),
    FIELD("OriginalLength", "ORL", 'n', 4),
#undef FIELD
};

struct queue {
    uint32_t slots, first_live; /* the live messages are those from that slot on */
    moment loaded;
};

static struct dumptext dump;
static struct map queues;
static struct queue *queue;
static struct buf messages, data, properties, stored, piece;
static uint64_t state, last;
static size_t header_size, piece_size, part_header;
static uint32_t version, transaction;
static const char *left_out = "";
static bool keeps_rfh2;

static char *value_of(const char *name)
{
    size_t i = 0;

    while (strcmp(fields[i].name, name) != 0)
        i++;
    return fields[i].value;
}

static void set_number(const char *name, size_t value)
{
    write_u32(value_of(name), (uint32_t)value, dump.style.order);
}

static void set_short(const char *name, size_t value)
{
    set_number(name, dump.style.order == ORDER_BIG ? value << 16 : value);
}

/* Every field goes to a random place, with unused words between some. */
static void draw_layout(void)
{
    size_t order[COUNT_OF(fields)] = {0};

    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const size_t other = random_below(&state, (uint32_t)i + 1);

        order[i] = order[other];
        order[other] = i;
    }
    header_size = 4;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        fields[order[i]].at = header_size;
        header_size += round_up_to_4(fields[order[i]].size) + (size_t)4 * random_below(&state, 3);
    }
    version = 3 + random_below(&state, 9);
    piece_size = random_below(&state, 2) ? 15700 : 261844;
    part_header = 16 + (size_t)8 * random_below(&state, 3);
}

static void log_record(struct entry entry)
{
    entry.xid.number = transaction;
    entry.prev = last;
    if (entry.slot || entry.unprinted || strstr(entry.type, "Purge"))
        entry.queue = map_key(queue).ptr;
    dump.now += MILLISECOND;
    last = dumptext_record(&dump, &entry);
}

static void begin_transaction(void)
{
    transaction = 1;
    log_record((struct entry){.type = "ATM Start Transaction"});
}

static void end_transaction(const char *type)
{
    log_record((struct entry){.type = type});
    last = transaction = 0;
}

static struct span take_properties(void)
{
    const struct span bytes = buf_span(&data);

    buf_clear(&properties);
    if (keeps_rfh2 || memcmp(value_of("Format"), "MQHRF2  ", 8) != 0)
        return bytes;
    const size_t size = read_u32(bytes, 8, order_of_small_number(bytes, 4));

    properties_add(&properties,
                   span_has(bytes, "longer") ? SPAN("usr.a:b,usr.c:d") : SPAN("usr.a:b"),
                   dump.style.order);
    memcpy(value_of("Format"), bytes.ptr + 20, 8);
    return span_from(bytes, size);
}

/* Piece n is in slot 100 * SLOT + n. */
static void put(void)
{
    const struct span body = take_properties();
    const size_t size = header_size + properties.len + body.len;
    const uint32_t slot = ++queue->slots, count = (uint32_t)((size + piece_size - 1) / piece_size);
    const bool parts_first = random_below(&state, 2);

    memcpy(value_of("StrucId"), "MD  ", 4);
    memset(value_of("NextMessage"), 0xFF, 8);
    set_number("HeaderVersion", version);
    set_number("NextPiece", count > 1 ? 100 * slot + 1 : 0);
    set_number("MapIndex", slot);
    set_short("Blocks", (smaller(size, piece_size) + 511) / 512);
    set_short("HeaderLength", header_size);
    set_number("BodyLength", body.len);
    set_number("PropertiesLength", properties.len);
    set_number("ArrivalHigh", (uint32_t)(queue->loaded >> 32) | 0x80000000U);
    set_number("ArrivalLow", (uint32_t)queue->loaded);
    buf_set(&stored, SPAN("AQRH"));
    buf_add_repeated(&stored, '\0', header_size - 4);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (strcmp(fields[i].name, left_out) != 0)
            memcpy(stored.ptr + fields[i].at, fields[i].value, fields[i].size);
    buf_add(&stored, buf_span(&properties));
    buf_add(&stored, body);
    for (uint32_t step = 0; step < count; step++) {
        const uint32_t n = parts_first ? (step + 1) % count : step;

        part_header_add(buf_clear(&piece), n + 1 < count ? 100 * slot + n + 1 : 0,
                        n ? part_header : 0, dump.style.order);
        buf_add(&piece, span_part(buf_span(&stored), n * piece_size, piece_size));
        log_record((struct entry){.type = n ? "AQM Put Part" : "AQM Put Message",
                                  .slot = n ? 100 * slot + n : slot,
                                  .has_data = true,
                                  .data = buf_span(&piece)});
    }
    buf_clear(&data);
    last = transaction ? last : 0;
}

static void read_attribute(struct span line)
{
    const struct span code = span_take_until(&line, ' ');
    int32_t number;

    for (struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
        if (!span_is(code, field->code))
            continue;
        if (field->kind == 'n' && span_to_i32(line, &number))
            set_number(field->name, (uint32_t)number);
        else if (field->kind == 't' && line.len == field->size)
            span_copy(field->value, line);
        else if (field->kind != 'x' || line.len != 2 * field->size || !hex_read(field->value, line))
            fault(NULL, "bad value of %s", field->name);
    }
}

static void put_messages(uint32_t most)
{
    for (struct span rest = buf_span(&messages); rest.len && most;) {
        struct span line = span_take_until(&rest, '\n');

        if (span_take(&line, SPAN("A "))) {
            read_attribute(line);
        } else if (span_take(&line, SPAN("X ")) && hex_read(buf_room(&data, line.len), line)) {
            data.len += line.len / 2;
        } else if (data.len) {
            put();
            most--;
        }
    }
}

static void empty_queue(const char *type)
{
    for (; queue->first_live <= queue->slots; queue->first_live++)
        log_record((struct entry){.type = type, .slot = queue->first_live});
}

/* The live messages are logged again, outside syncpoint, in other slots. */
static void compact(void)
{
    const uint32_t live = queue->slots + 1 - queue->first_live;

    queue->first_live = queue->slots + 1;
    put_messages(live);
}

static void act_on_queue(struct span verb, struct span rest)
{
    if (span_is(verb, "clear")) {
        end_transaction("AQM Purge Queue");
        queue->first_live = queue->slots + 1;
    } else if (span_is(verb, "image")) {
        compact();
        log_record((struct entry){.type = "AOM Media Image", .unprinted = 6000});
        last = 0;
    } else if (span_is(verb, "unload")) {
        begin_transaction();
        empty_queue("AQM Get Message");
        end_transaction("ATM Commit Transaction");
    } else {
        queue->loaded = dump.now;
        begin_transaction();
        put_messages((uint32_t)span_u64_or(span_trim(rest), UINT32_MAX));
        if (span_is(verb, "overfill")) {
            log_record((struct entry){.type = "ATM Rollback Transaction"});
            empty_queue("AQM Undo Put Message");
        }
        end_transaction(span_is(verb, "load") ? "ATM Commit Transaction" : "ATM End Transaction");
    }
}

static void act(struct span event)
{
    const struct span verb = span_take_word(&event);
    struct buf name = {0};

    dump.now += 10 * SECOND;
    if (span_is(verb, "advance")) {
        dumptext_advance(&dump);
    } else if (span_is(verb, "stop")) {
        MAP_EACH (each, &queues, struct queue) {
            queue = each;
            compact();
        }
        end_transaction("ALM Start Checkpoint");
        end_transaction("ALM End Checkpoint");
    } else {
        buf_set(&name, span_take_word(&event));
        queue = map_obtain(&queues, span_at(buf_string(&name), name.len + 1), sizeof *queue);
        queue->first_live += queue->first_live == 0;
        act_on_queue(verb, event);
    }
    buf_free(&name);
}

static void act_out(const char *path)
{
    struct source events;

    if (!path)
        source_open_memory(&events, "", SPAN("load PROBE\nunload PROBE\n"));
    else if (!source_open(&events, path))
        cli_give_up();
    for (struct span line; source_line(&events, &line);)
        act(line);
    source_close(&events);
}

static void write_layout(const char *path)
{
    FILE *file = fopen(path, "w");

    if (!file)
        fault(NULL, "cannot make %s", path);
    fprintf(file, "HeaderSize %zu\nPartHeaderSize %zu\nAcceptVersion %lu\nBackoutCount -1\n",
            header_size, part_header, (unsigned long)version);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fprintf(file, "%s %zu\n", fields[i].name, fields[i].at);
    fclose(file);
}

int main(int argc, char **argv)
{
    const char *argument, *answers = NULL, *events = NULL;
    struct source source;
    uint64_t seed = 1;

    cli_start(&program, argc, argv);
    dumptext_open(&dump);
    for (int option; (option = cli_option(&argument)) != 0;) {
        answers = option == 'a' ? argument : answers;
        dump.style.order = option == 'b' ? ORDER_BIG : dump.style.order;
        events = option == 'e' ? argument : events;
        keeps_rfh2 |= option == 'k';
        seed = option == 's' ? span_u64_or(span_of(argument), 0) : seed;
        left_out = option == 'x' ? argument : left_out;
    }
    if (!cli_next_source(&source))
        cli_give_up();
    state = seed * 0x9E3779B97F4A7C15U | 1;
    draw_layout();
    if (answers)
        write_layout(answers);
    dump.style.overhead = USUAL_OVERHEAD;
    dump.style.extent_pages = 4096;
    for (struct span line; source_line(&source, &line); buf_add_char(&messages, '\n'))
        buf_add(&messages, line);
    dumptext_begin(&dump);
    act_out(events);
    dumptext_end(&dump);
    source_close(&source);
    return 0;
}
