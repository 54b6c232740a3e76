#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/outfile.h"
#include "base/zone.h"
#include "cli/error_line.h"
#include "cli/held_warnings.h"
#include "cli/progress.h"
#include "cli/usage.h"
#include "input/text.h"
#include "mq/chain.h"
#include "mq/content.h"
#include "mq/row_json.h"
#include "stream/queue_set.h"

/* A warning is held through the short pauses that any pipe has, but no longer than this. */
enum { LONG_PAUSE_MS = 2000 };

static struct {
    const struct program *program;
    int argc;
    char **argv;
    bool options_ended;
    bool was_given[UCHAR_MAX + 1];
    char **operands; /* gathered at the front of argv */
    size_t operand_count;
    struct file_list files;
    size_t files_opened;
    struct map *queues;
    struct period *window;
    struct table_style style;
    struct sink output;
    struct spool held_report;
    struct table table;
    struct json json;
    bool wants_progress, shows_progress, takes_bytes;
    void (*release)(void);
} cli = {.output = {.fd = STDOUT_FILENO,
                    .name = "standard output",
                    .before_write = held_warnings_release}};

void cli_on_pause(void (*release)(void))
{
    cli.release = release;
}

/* A fault inside the call must not lead to another. */
static void release_rows(void)
{
    void (*const release)(void) = cli.release;

    cli.release = NULL;
    if (release)
        release();
    cli.release = release;
}

/* Writes out the complete rows that are still buffered, so that a failure does not lose them. */
void cli_give_up(void)
{
    status_raise(STATUS_FAILED);
    release_rows();

    struct span whole = cli.output.spool ? NO_SPAN : buf_span(&cli.output.pending);

    outfile_discard_all();
    while (cli.table.sink && whole.len && whole.ptr[whole.len - 1] != '\n')
        whole.len--;
    held_warnings_release();
    if (!io_write(cli.output.fd, whole))
        status_raise(STATUS_FAILED);
    diagnostics_finish();
    exit(STATUS_FAILED);
}

static void PRINTF_LIKE(2, 0)
    on_notice(const struct notice *notice, const char *format, va_list args)
{
    /* A closed pipe ends the program quietly, also where the caller has SIGPIPE ignored. */
    if (notice->severity == SEVERITY_FAULT && errno == EPIPE) {
        outfile_discard_all();
        held_warnings_release();
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    diagnostics_report(notice, format, args);
    if (notice->severity == SEVERITY_FAULT)
        cli_give_up();
}

static void on_signal(int number)
{
    sigset_t this_signal;

    outfile_discard_all();
    /* Standard error may be a full pipe, so let the same signal end the program if it comes again.
     */
    signal(number, SIG_DFL);
    sigemptyset(&this_signal);
    sigaddset(&this_signal, number);
    sigprocmask(SIG_UNBLOCK, &this_signal, NULL);
    held_warnings_release();
    raise(number);
}

static void catch_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
    struct sigaction catcher = {.sa_handler = on_signal}, before;

    sigfillset(&catcher.sa_mask);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(fatal[i], &catcher, NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and is reported */
}

void cli_start(const struct program *program, int argc, char **argv)
{
    cli.program = program;
    cli.argc = argc;
    cli.argv = argv;
    cli.operands = argv + (argc > 0);
    error_lines_name_program(program->name);
    notice_listen(on_notice);
    catch_signals();
    umask(S_IRWXG | S_IRWXO);
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0)
        fault(NULL, "standard output is closed");
    io_widen_pipe(STDOUT_FILENO);
}

void cli_usage_error(const char *format, ...)
{
    char text[512];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    fault(NULL, "%s; for usage, run %s -h", text, cli.program->name);
}

void cli_set_mode(int *mode, int option)
{
    if (*mode && *mode != option)
        cli_usage_error("-%c and -%c cannot be used together", *mode, option);
    *mode = option;
}

static _Noreturn void print_and_exit(int option)
{
    if (option == 'V')
        buf_printf(&cli.output.pending, "%s %s\n", cli.program->name, MQLOG_VERSION);
    else
        usage_add(&cli.output.pending, cli.program);
    exit(cli_finish());
}

/*
 * POSIX getopt stops at the first file and knows no long options, so those are taken here.
 * True if argv[optind] is then a word for getopt.
 */
static bool skip_to_option(void)
{
    for (; optind < cli.argc; optind++) {
        char *word = cli.argv[optind];

        if (cli.options_ended || word[0] != '-' || word[1] == '\0')
            cli.operands[cli.operand_count++] = word;
        else if (word[1] != '-')
            return true;
        else if (word[2] == '\0')
            cli.options_ended = true;
        else if (strcmp(word, "--help") == 0)
            print_and_exit('h');
        else if (strcmp(word, "--version") == 0)
            print_and_exit('V');
        else
            cli_usage_error("unknown option %s", word);
    }
    return false;
}

void cli_select_into(struct map *queues, struct period *window)
{
    cli.queues = queues;
    cli.window = window;
}

bool cli_was_given(int option)
{
    return cli.was_given[(uint8_t)option];
}

void cli_set_period(struct period *period, int option, const char *argument)
{
    if (period->is_given)
        cli_usage_error("-%c can be given only once", option);
    if (!period_parse(period, span_of(argument)))
        cli_usage_error("-%c takes FROM,TO, such as 09:00,09:40 or 2024-03-01T09:00,2024-03-02",
                        option);
}

static void take_shared_option(int option, const char *argument)
{
    switch (option) {
    case 'H':
        cli.style.header = true;
        break;
    case 'f':
        cli.style.fields = argument;
        break;
    case 'j':
        cli.style.json = true;
        break;
    case 'q':
        if (argument[0] == '\0')
            cli_usage_error("the value of -q is empty");
        queue_set_add(cli.queues, span_of(argument));
        break;
    case 'W':
        cli_set_period(cli.window, option, argument);
        break;
    case 'z':
        if (argument[0] == '\0')
            cli_usage_error("the value of -z is empty");
        if (!zone_set(argument))
            cli_give_up();
        break;
    case 'h':
    case 'V':
        print_and_exit(option);
    default:
        cli_usage_error("unknown option -%c", optopt);
    }
}

int cli_option(const char **argument)
{
    char letters[128];

    usage_letters(letters, sizeof letters, cli.program);
    while (skip_to_option()) {
        const int option = getopt(cli.argc, cli.argv, letters);
        const char *own = strchr(cli.program->options, option);

        if (option == ':')
            cli_usage_error("-%c needs a value", optopt);
        cli.was_given[(uint8_t)option] = true;
        if (own) {
            *argument = own[1] == ':' ? optarg : "";
            return option;
        }
        take_shared_option(option, optarg);
    }
    return 0;
}

struct sink *cli_output(void)
{
    if (!cli.table.sink && (cli.style.header || cli.style.fields || cli.style.json))
        cli_usage_error("-H, -f and -j are for rows, and the other options given print none");
    return &cli.output;
}

/* Rows of the stream get the form and the types that mqlog-show -j gives them. */
static void print_rows_as_json(struct table *table)
{
    table->whole_rows = json_open(&cli.json, table->sink);
    table->blank_passwords = blank_authenticators;
    for (size_t i = 0; i < table->fields.count; i++)
        table->fields.items[i].is_number |=
            json_key_is_number(&cli.json, table->fields.items[i].name);
}

struct table *cli_table(const char *columns)
{
    if (!table_open(&cli.table, &cli.output, columns, cli.style))
        cli_give_up();
    if (cli.style.json && strcmp(columns, COLUMN_NAMES) == 0)
        print_rows_as_json(&cli.table);
    return &cli.table;
}

void cli_hold_report(void)
{
    cli.held_report.memory_limit = 4 * MIB;
    if (cli.operand_count)
        cli.output.spool = &cli.held_report;
}

void cli_release_report(void)
{
    struct spool *held = &cli.held_report;

    if (status_now() == STATUS_FAILED)
        cli_give_up();
    error_line_show_briefly(NULL);
    sink_flush(&cli.output);
    cli.output.spool = NULL;
    for (uint64_t at = 0; at < held->end; at += SINK_BLOCK)
        sink_write(&cli.output,
                   spool_view(held, at,
                              held->end - at < SINK_BLOCK ? (size_t)(held->end - at) : SINK_BLOCK));
    spool_free(held);
}

/* The operands are made into files at the first need, when all options have been read. */
const struct file_list *cli_files(void)
{
    if (cli.files.all.count)
        return &cli.files;
    for (size_t i = 0; i < cli.operand_count; i++)
        (cli.program->takes & TAKES_MESSAGES ? files_add_operand : files_add)(&cli.files,
                                                                              cli.operands[i]);
    if (cli.operand_count == 0)
        files_add(&cli.files, "-");
    return &cli.files;
}

void cli_show_progress(void)
{
    if (!cli.wants_progress)
        cli.shows_progress = progress_start(cli_files());
    cli.wants_progress = true;
}

/* How far the reading is in the file as it lies on disk. */
static uint64_t bytes_done(const struct source *source)
{
    const off_t at = source->gunzip.gzip ? lseek(source->gunzip.packed, 0, SEEK_CUR) : -1;

    return at < 0 ? source->bytes_read : (uint64_t)at;
}

/* A wait for gzip is no pause: only its status tells whether the last row is really the last. */
static void before_read(const struct source *source)
{
    if (cli.shows_progress)
        progress_update(cli.files_opened, bytes_done(source));
    if ((cli.output.pending.len || cli.release) && io_would_wait(source->fd, 0)) {
        if (!source->gunzip.gzip)
            release_rows();
        sink_flush(&cli.output);
    }
    if (held_warnings_exist() && io_would_wait(source->fd, LONG_PAUSE_MS))
        held_warnings_release();
}

static bool is_named_pipe(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

const char *cli_take_operand(void)
{
    if (cli.operand_count == 0)
        return NULL;
    cli.operand_count--;
    return *cli.operands++;
}

size_t cli_file_count(void)
{
    return cli_files()->all.count;
}

struct span cli_source_qmgr(void)
{
    return cli.files.all.items[cli.files_opened - 1].qmgr;
}

void cli_take_bytes(void)
{
    cli.takes_bytes = true;
}

bool cli_next_source(struct source *source)
{
    while (cli.files_opened < cli_file_count()) {
        const char *path = cli.files.all.items[cli.files_opened++].path;

        if ((cli.release || held_warnings_exist()) && is_named_pipe(path)) {
            release_rows();
            held_warnings_release();
        }
        sink_flush(&cli.output); /* opening a named pipe can wait */
        if (!input_open(source, path))
            continue;
        source->before_read = before_read;
        source->is_binary = cli.takes_bytes;
        const char *advice = advice_for_binary(source_peek(source, KIND_START_SIZE));

        if (!advice || cli.takes_bytes)
            return true;
        failure(&source->place, "%s %s", advice,
                span_ends(span_of(advice), SPAN("|")) ? cli.program->name
                                                      : "(see INPUT in mqlog-reference(7))");
        source_close(source);
    }
    return false;
}

/* -f accepts any attrs key, so a mistyped name shows only at the end, when no row has had it. */
static void warn_of_absent_fields(void)
{
    for (size_t i = 0; i < cli.table.fields.count; i++) {
        const struct table_field *field = &cli.table.fields.items[i];

        if (!field->seen && attr_named(field->name) == ATTR_COUNT &&
            !descriptor_field_by_key(field->name) && !content_may_have_key(field->name) &&
            !span_starts(field->name, SPAN("log.")) && !span_is(field->name, "md.putdate") &&
            !span_is(field->name, "md.puttime"))
            warning(NULL,
                    "-f: '%.*s' is not a column, and no row had it as a key: check the spelling; "
                    "-H shows the columns, and mqlog(5) lists the keys",
                    SPAN_ARG(field->name));
    }
}

int cli_finish(void)
{
    release_rows();
    sink_close(&cli.output);
    warn_of_absent_fields();
    table_free(&cli.table);
    json_free(&cli.json);
    files_free(&cli.files);
    diagnostics_finish();
    return (int)status_now();
}
