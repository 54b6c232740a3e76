#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/outfile.h"
#include "cli/progress.h"
#include "input/text.h"
#include "mq/content.h"

static struct {
    const struct program *program;
    int argc;
    char **argv;
    bool options_ended;
    char **files; /* gathered at the front of argv */
    size_t file_count, files_opened;
    struct table_style style;
    struct sink output;
    struct table table;
    bool shows_progress, takes_bytes;
    void (*release)(void);
} cli = {.output = {.fd = STDOUT_FILENO, .name = "standard output"}};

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

    struct span whole = buf_span(&cli.output.pending);

    outfile_discard_all();
    while (cli.table.sink && whole.len && whole.ptr[whole.len - 1] != '\n')
        whole.len--;
    if (!io_write(cli.output.fd, whole))
        status_raise(STATUS_FAILED);
    diagnostics_finish();
    exit(STATUS_FAILED);
}

static void PRINTF_LIKE(3, 0)
    on_notice(enum severity severity, const struct place *place, const char *format, va_list args)
{
    /* A closed pipe ends the program quietly, also where the caller has SIGPIPE ignored. */
    if (severity == SEVERITY_FAULT && errno == EPIPE) {
        outfile_discard_all();
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    diagnostics_report(severity, place, format, args);
    if (severity == SEVERITY_FAULT)
        cli_give_up();
}

static void on_signal(int number)
{
    outfile_discard_all();
    signal(number, SIG_DFL);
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
    cli.files = argv + (argc > 0);
    diagnostics_start(program->name);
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
        buf_printf(&cli.output.pending,
                   "usage: %s\n"
                   "Every program takes -H (print column names), -f a,b,c (only these columns),\n"
                   "-h and -V. See %s(1) and mqlog(7).\n",
                   cli.program->usage, cli.program->name);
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
            cli.files[cli.file_count++] = word;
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

int cli_option(const char **argument)
{
    char letters[128];

    snprintf(letters, sizeof letters, ":%sHf:hV", cli.program->options);
    while (skip_to_option()) {
        const int option = getopt(cli.argc, cli.argv, letters);
        const char *own = strchr(cli.program->options, option);

        if (option == ':')
            cli_usage_error("-%c needs a value", optopt);
        if (own) {
            *argument = own[1] == ':' ? optarg : "";
            return option;
        }
        if (option == 'H')
            cli.style.header = true;
        else if (option == 'f')
            cli.style.fields = optarg;
        else if (option == 'h' || option == 'V')
            print_and_exit(option);
        else
            cli_usage_error("unknown option -%c", optopt);
    }
    return 0;
}

struct sink *cli_output(void)
{
    if (!cli.table.sink && (cli.style.header || cli.style.fields))
        cli_usage_error("-H and -f are for rows, and these options print none");
    return &cli.output;
}

struct table *cli_table(const char *columns)
{
    if (!table_open(&cli.table, &cli.output, columns, cli.style))
        cli_give_up();
    return &cli.table;
}

void cli_show_progress(void)
{
    cli.shows_progress = progress_start(cli.files, cli.file_count);
}

static void before_read(const struct source *source)
{
    if (cli.shows_progress)
        progress_update(cli.files_opened, source->bytes_read);
    if ((cli.output.pending.len || cli.release) && io_would_wait(source->fd)) {
        release_rows();
        sink_flush(&cli.output);
    }
}

static bool is_named_pipe(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

const char *cli_take_operand(void)
{
    if (cli.file_count == 0)
        return NULL;
    cli.file_count--;
    return *cli.files++;
}

size_t cli_file_count(void)
{
    return cli.file_count;
}

void cli_take_bytes(void)
{
    cli.takes_bytes = true;
}

bool cli_next_source(struct source *source)
{
    while (cli.files_opened < cli.file_count || cli.files_opened == 0) {
        const char *path = cli.file_count ? cli.files[cli.files_opened] : "-";

        cli.files_opened++;
        if (cli.release && is_named_pipe(path))
            release_rows();
        sink_flush(&cli.output); /* opening a named pipe can wait */
        if (!input_open(source, path))
            continue;
        source->before_read = before_read;
        source->is_binary = cli.takes_bytes;
        const char *advice = advice_for_binary(source_peek(source, KIND_START_SIZE));

        if (!advice || cli.takes_bytes)
            return true;
        failure(&source->place, "%s %s", advice,
                span_ends(span_of(advice), SPAN("|")) ? cli.program->name : "(see mqlog(7))");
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
            warning(NULL, "-f: '%.*s' is not a column, and no row had it as a key; see mqlog(5)",
                    SPAN_ARG(field->name));
    }
}

int cli_finish(void)
{
    release_rows();
    sink_close(&cli.output);
    warn_of_absent_fields();
    table_free(&cli.table);
    diagnostics_finish();
    return (int)status_now();
}
