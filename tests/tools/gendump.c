/*
 * gendump: simulates a queue manager with several applications at work, writes its log as a
 * constructed dump, and knows the right answers. The same seed gives the same dump everywhere.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/hex.h"
#include "base/list.h"
#include "cli/cli.h"
#include "mq/codepage.h"
#include "support/dumptext.h"

static const struct program program = {
    "gendump", "a:b:lm:n:oprs:w:",
    "gendump [-lopr] [-w WORKLOAD] [-s SEED] [-n MESSAGES | -m MEGABYTES] [-a FILE] [-b FILE]\n"
    "  -a  write the answers: pos,op,queue,txn,outcome,msgid,length of each PUT and GET\n"
    "  -b  write the bodies, as mqlog-extract -c does\n"
    "  -l  Latin-1 characters in the text beside the hex\n"
    "  -o  an old, big-endian queue manager, whose records have no time\n"
    "  -p  LSNs that step over 18 bytes at each page boundary\n"
    "  -r  CRLF line ends",
    0};

/* Chances are in percent. */
static const struct workload {
    const char *name;
    uint32_t apps, queues, size, piece_size; /* a size of 0 is drawn from the usual ones */
    uint32_t gets, syncpoint, operations;    /* `operations` is the most in a transaction */
    bool is_eventful, is_ebcdic, holds_one_open, is_untimed, is_all_open;
} workloads[] = {
    {"main", 5, 5, 0, 261844, 50, 80, 3, false, false, false, false, false},
    {"small", 5, 5, 50, 261844, 50, 80, 3, false, false, false, false, false},
    {"large", 5, 5, 4000000, 261844, 50, 80, 3, false, false, false, false, false},
    {"ebcdic", 5, 5, 0, 261844, 50, 80, 3, false, true, false, false, false},
    {"eventful", 5, 3, 0, 1500, 45, 70, 5, true, false, false, false, false},
    {"huge", 1, 1, 100000000, 261844, 0, 100, 1, false, false, false, false, false},
    {"held", 5, 5, 0, 261844, 50, 80, 3, false, false, true, false, false},
    {"untimed", 5, 5, 50, 261844, 50, 80, 3, false, false, false, true, false},
    {"deep", 5, 1, 50, 261844, 0, 80, 3, false, false, false, false, false},
    {"onetxn", 1, 1, 50, 261844, 0, 100, UINT32_MAX, false, false, false, false, true},
    {"manytxn", 10000, 5, 50, 261844, 50, 100, 6, false, false, false, false, false},
    {"queues", 5, 10000, 50, 261844, 50, 80, 3, false, false, false, false, false},
};

struct message {
    struct link link; /* in its queue, or in the transaction that holds it */
    struct queue *queue;
    uint32_t number, slot, size;
    moment put_time;
    bool is_being_got;
};

struct queue {
    char name[16];
    struct list available;
    ARRAY(uint32_t) free_slots;
    uint32_t slots;
};

struct app {
    struct xid xid;
    uint64_t first, last;
    uint32_t operations_left;
    const char *outcome; /* decided at the start, so that answers can be written at once */
    struct list held;

    /* A put that is being logged, a piece at a time. */
    struct message *message;
    struct buf stored;
    uint32_t piece, pieces, part_slot;
    uint64_t first_piece;
    bool parts_first, is_copy;
};

static const struct workload *workload = workloads;
static struct dumptext dump;
static struct sink answers = {.fd = -1}, bodies = {.fd = -1};
static struct queue *queues;
static struct app *apps;
static struct buf body;
static uint64_t seed = 1, state;
static uint32_t messages, xa_transactions;

static bool chance(uint32_t percent)
{
    return random_below(&state, 100) < percent;
}

/* A message's body follows from its number, so none has to be kept. */
static struct span make_body(const struct message *message)
{
    static char to_ebcdic[128];
    uint64_t own = (seed << 32 | message->number) * 0x9E3779B97F4A7C15U | 1;
    const bool is_binary = random_below(&own, 100) < 15 && !workload->is_ebcdic;

    for (buf_clear(&body); body.len < message->size;) {
        const uint32_t value = (uint32_t)(random_next(&own) >> 32);

        if (is_binary)
            add_u32(&body, value, ORDER_BIG);
        else
            buf_printf(&body,
                       "{\"payment\":%" PRIu32 ",\"customer\":\"CUST-%05" PRIu32
                       "\",\"amount\":\"%" PRIu32 ".50\",\"note\":\"%s\"}\n",
                       message->number, value % 100000, value >> 20,
                       value % 8 || workload->is_ebcdic ? "monthly invoice" : "5% fee, Zo\xC3\xAB");
    }
    body.len = message->size;
    for (int byte = 0; workload->is_ebcdic && !to_ebcdic['9'] && byte < 256; byte++)
        if ((uint8_t)ebcdic_to_latin1((char)byte) < 128)
            to_ebcdic[(uint8_t)ebcdic_to_latin1((char)byte)] = (char)byte;
    for (size_t i = 0; workload->is_ebcdic && i < body.len; i++)
        body.ptr[i] = to_ebcdic[(uint8_t)body.ptr[i]];
    return buf_span(&body);
}

static void answer(const struct app *app, const char *op, const struct message *message,
                   uint64_t first)
{
    const char *outside = app->is_copy ? "COMPACTION" : "COMMITTED";
    char id[24];

    if (answers.fd < 0)
        return;
    id_of_number(id, message->number);
    buf_printf(&answers.pending, "%" PRIu64 "\t%s\t%s\tt%020" PRIu64 "\t%s\t", app->last, op,
               message->queue->name, app->xid.number ? app->first : first,
               app->xid.number ? app->outcome : outside);
    hex_add(&answers.pending, span_at(id, sizeof id), HEX_LOWER);
    buf_printf(&answers.pending, "\t%" PRIu32 "\n", message->size);
    sink_settle(&answers);
}

static void log_record(struct app *app, const char *type, const struct message *message)
{
    app->last =
        dumptext_record(&dump, &(struct entry){.type = type,
                                               .xid = app->xid,
                                               .prev = app->xid.number ? app->last : 0,
                                               .queue = message ? message->queue->name : NULL,
                                               .slot = message ? message->slot : 0});
}

static uint32_t take_slot(struct queue *queue)
{
    return queue->free_slots.count ? queue->free_slots.items[--queue->free_slots.count]
                                   : ++queue->slots;
}

static void destroy(struct message *message)
{
    *ARRAY_PUSH(message->queue->free_slots) = message->slot;
    free(message);
}

static struct message *take_first(struct list *list)
{
    struct message *message = OWNER(list->first, struct message, link);

    if (message)
        list_remove(list, &message->link);
    return message;
}

static void log_piece(struct app *app)
{
    static struct buf piece;
    struct message *message = app->message;
    const uint32_t n = app->parts_first ? (app->piece + 1) % app->pieces : app->piece;

    buf_clear(&piece);
    if (n > 0)
        part_header_add(&piece, n + 1 < app->pieces ? app->part_slot + n + 1 : 0, 16,
                        dump.style.order);
    buf_add(&piece, span_part(buf_span(&app->stored), (size_t)n * workload->piece_size,
                              workload->piece_size));
    app->last = dumptext_record(
        &dump, &(struct entry){n ? "AQM Put Part" : "AQM Put Message", app->xid,
                               app->xid.number || app->piece ? app->last : 0, message->queue->name,
                               n ? app->part_slot + n : message->slot, true, buf_span(&piece), 0});
    if (app->piece++ == 0)
        app->first_piece = app->last;
    if (app->piece < app->pieces)
        return;
    answer(app, "PUT", message, app->first_piece);
    if (bodies.fd >= 0 && !app->is_copy)
        sink_write(&bodies, span_from(buf_span(&app->stored), 448));
    list_append(app->xid.number ? &app->held : &message->queue->available, &message->link);
    app->message = NULL;
    app->is_copy = false;
}

static void begin_put(struct app *app, struct message *message)
{
    struct image image = image_usual(&dump);

    app->message = message;
    app->piece = 0;
    app->pieces = (448 + message->size + workload->piece_size - 1) / workload->piece_size;
    app->part_slot = 1000000 + (uint32_t)(app - apps) * 1000;
    app->parts_first = chance(50);
    id_of_number(image.msgid, message->number);
    image.ccsid = workload->is_ebcdic ? 500 : 1208;
    image.put_time = image.arrival = message->put_time;
    image.slot = message->slot;
    image.next_slot = app->pieces > 1 ? app->part_slot + 1 : 0;
    image.body = make_body(message);
    image_add(buf_clear(&app->stored), &image, &dump.style);
    log_piece(app);
}

static void put(struct app *app, struct queue *queue)
{
    static const uint32_t sizes[] = {200, 400, 700, 1000, 1500, 2000, 4000, 8000};
    struct message *message = memory_zeroed(1, sizeof *message);

    *message = (struct message){.queue = queue,
                                .number = ++messages,
                                .slot = take_slot(queue),
                                .put_time = workload->is_untimed ? NO_MOMENT : dump.now};
    if (workload->is_eventful)
        message->size = random_below(&state, chance(80) ? 40 : 5000);
    else
        message->size =
            workload->size ? workload->size : sizes[random_below(&state, COUNT_OF(sizes))];
    begin_put(app, message);
}

static void get(struct app *app, struct message *message)
{
    log_record(app, "AQM Get Message", message);
    answer(app, "GET", message, app->last);
    message->is_being_got = true;
    if (app->xid.number)
        list_append(&app->held, &message->link);
    else
        destroy(message);
}

static void compact(struct app *app, struct message *message)
{
    const uint32_t slot = take_slot(message->queue);

    *ARRAY_PUSH(message->queue->free_slots) = message->slot;
    message->slot = slot;
    app->is_copy = true;
    begin_put(app, message);
    while (app->message)
        log_piece(app);
}

static void begin_transaction(struct app *app, const char *outcome)
{
    const bool is_xa = strcmp(outcome, "INDOUBT") == 0 || (workload->is_eventful && chance(30));

    app->xid = (struct xid){is_xa ? ++xa_transactions : 1 + (uint32_t)(app - apps), is_xa};
    app->outcome = outcome;
    app->operations_left =
        workload->is_all_open ? UINT32_MAX : 1 + random_below(&state, workload->operations);
    app->last = 0;
    log_record(app, "ATM Start Transaction", NULL);
    app->first = app->last;
}

static void end_transaction(struct app *app)
{
    const bool commits = strcmp(app->outcome, "COMMITTED") == 0;

    if (app->xid.is_xa && strcmp(app->outcome, "INFLIGHT") != 0)
        log_record(app, "ATM Prepare Transaction", NULL);
    if (!commits && strcmp(app->outcome, "ROLLEDBACK") != 0)
        return;
    log_record(app, commits ? "ATM Commit Transaction" : "ATM Rollback Transaction", NULL);
    for (struct message *message; (message = take_first(&app->held));) {
        if (!commits)
            log_record(app, message->is_being_got ? "AQM Undo Get Message" : "AQM Undo Put Message",
                       message);
        if (message->is_being_got == commits) {
            destroy(message);
        } else {
            message->is_being_got = false;
            list_append(&message->queue->available, &message->link);
        }
    }
    if (!commits)
        log_record(app, "ATM End Transaction", NULL);
    app->xid = (struct xid){0};
}

/* A getter takes a message if one is there, and applications put less when the queues fill. */
static void operate(struct app *app)
{
    struct queue *queue = &queues[random_below(&state, workload->queues)];
    const uint32_t gets =
        workload->gets && queue->slots - queue->free_slots.count > 20 ? 70 : workload->gets;
    struct message *message = chance(gets) ? take_first(&queue->available) : NULL;

    if (message && workload->is_eventful && !app->xid.number && chance(20))
        compact(app, message);
    else if (message)
        get(app, message);
    else
        put(app, queue);
}

static void step(struct app *app)
{
    dump.now += random_below(&state, 4) * MILLISECOND;
    if (app->message) {
        log_piece(app);
    } else if (app->xid.number && app->operations_left == 0) {
        end_transaction(app);
    } else if (!app->xid.number && chance(workload->syncpoint)) {
        begin_transaction(app, workload->is_eventful && chance(25) ? "ROLLEDBACK" : "COMMITTED");
    } else {
        app->operations_left--;
        operate(app);
    }
}

static void leave_unfinished(struct app *app, const char *outcome)
{
    begin_transaction(app, outcome);
    for (operate(app); app->message;)
        log_piece(app);
    end_transaction(app);
}

static void simulate(uint64_t message_limit, uint64_t byte_limit)
{
    struct app *spare = &apps[workload->apps];

    dumptext_begin(&dump);
    if (workload->holds_one_open)
        leave_unfinished(spare, "INFLIGHT");
    while (messages < message_limit && dump.written < byte_limit)
        step(&apps[random_below(&state, workload->apps)]);
    for (struct app *app = apps; app < spare; app++) {
        while (app->message)
            log_piece(app);
        if (app->xid.number)
            end_transaction(app);
    }
    if (workload->is_eventful) {
        leave_unfinished(&apps[0], "INFLIGHT");
        leave_unfinished(&apps[1], "INDOUBT");
    }
    dumptext_end(&dump);
}

static void open_file(struct sink *sink, const char *path)
{
    *sink = (struct sink){.fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600), .name = path};
    if (sink->fd < 0)
        fault(NULL, "cannot make %s", path);
}

static const struct workload *workload_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(workloads); i++)
        if (strcmp(workloads[i].name, name) == 0)
            return &workloads[i];
    cli_usage_error("unknown workload %s", name);
}

int main(int argc, char **argv)
{
    uint64_t message_limit = UINT64_MAX, byte_limit = UINT64_MAX;
    const char *argument;

    cli_start(&program, argc, argv);
    dumptext_open(&dump);
    for (int option; (option = cli_option(&argument)) != 0;) {
        const uint64_t number = span_u64_or(span_of(argument), 0);

        if (option == 'a' || option == 'b')
            open_file(option == 'a' ? &answers : &bodies, argument);
        workload = option == 'w' ? workload_named(argument) : workload;
        seed = option == 's' ? number : seed;
        message_limit = option == 'n' ? number : message_limit;
        byte_limit = option == 'm' ? number * 1000000 : byte_limit;
        dump.style.overhead = option == 'p' ? USUAL_OVERHEAD : dump.style.overhead;
        dump.style.has_crlf |= option == 'r';
        dump.style.gutter = option == 'l' ? GUTTER_LATIN1 : dump.style.gutter;
        dump.style.order = option == 'o' ? ORDER_BIG : dump.style.order;
    }
    dump.style.has_arrival = !workload->is_untimed;
    dump.style.has_creation_time = dump.style.order == ORDER_LITTLE && !workload->is_untimed;
    state = seed * 0x9E3779B97F4A7C15U | 1;
    apps = memory_zeroed(workload->apps + 1, sizeof *apps);
    queues = memory_zeroed(workload->queues, sizeof *queues);
    for (uint32_t i = 0; i < workload->queues; i++)
        snprintf(queues[i].name, sizeof queues[i].name, "PAY.Q%" PRIu32, i + 1);

    simulate(message_limit == byte_limit ? 100 : message_limit, byte_limit);
    if (answers.fd >= 0)
        sink_close(&answers);
    if (bodies.fd >= 0)
        sink_close(&bodies);
    return 0;
}
