/* mqlog-check: whether a dump was read rightly, and the probe that finds a layout. */
#include "check/report.h"
#include "check/survey.h"
#include "cli/cli.h"
#include "input/layout_file.h"
#include "input/readers.h"

static const struct program program = {
    "mqlog-check", "L:lp",
    "mqlog-check [-l] [-L LAYOUT] [FILE ...]\n"
    "       mqlog-check -p\n"
    "Says whether dmpmqlog text was read rightly, in a report that holds no business data.\n"
    "  -L FILE  read this layout file, not the one that MQLOG_LAYOUT names\n"
    "  -l       work out a layout file from a dump that holds the test messages of -p\n"
    "  -p       write the probe: test messages to load with dmpmqmsg on a test queue manager\n"
    "example: dmpmqlog -m DUMMY -n 12 | mqlog-check",
    0};

/* Damage is the report's business. Information and warnings may quote the dump, and are dropped. */
PRINTF_LIKE(2, 0)
static void on_notice(const struct notice *notice, const char *format, va_list args)
{
    if (notice->severity == SEVERITY_CAUTION || notice->severity >= SEVERITY_FAILURE)
        diagnostics_report(notice, format, args);
    if (notice->severity == SEVERITY_FAULT)
        cli_give_up();
}

static void read_dumps(struct row_maker *maker)
{
    struct source source;

    notice_listen(on_notice);
    cli_show_progress();
    while (cli_next_source(&source)) {
        do {
            struct stray_line stray = {0};

            if (text_find_kind(&source, NULL, &stray) != INPUT_DUMP) {
                failure(&(struct place){.file = source.place.file},
                        "the input is empty or not dmpmqlog text; make that as GETTING A DUMP in "
                        "mqlog(7) says");
                break;
            }
            dump_read(maker, &source);
        } while (source_buffered(&source).len);
        source_close(&source);
    }
}

static void check_dumps(struct row_maker *maker, const struct layout *layout)
{
    struct checker checker;

    checker_open(&checker, maker, layout);
    read_dumps(maker);
    checker_finish(&checker);
    if (status_now() != STATUS_FAILED)
        check_report_write(&checker, &cli_output()->pending);
    if (!checker_is_sound(&checker))
        status_raise(STATUS_NO);
    checker_free(&checker);
}

static void find_layout(struct row_maker *maker, struct layout *layout)
{
    static struct survey survey;
    struct buf *out = &cli_output()->pending;

    maker->out = (struct row_consumer){survey_take, &survey, NULL};
    read_dumps(maker);
    if (status_now() == STATUS_FAILED)
        cli_give_up();
    const enum survey_result result = survey_finish(&survey, layout, out);

    if (result != SURVEY_FAILED)
        layout_file_print(layout, &maker->vocabulary, out);
    if (result == SURVEY_LACKING)
        status_raise(STATUS_NO);
}

int main(int argc, char **argv)
{
    struct layout layout;
    struct row_maker maker = {0};
    const char *argument;
    bool has_layout = false;
    int mode = 0;

    cli_start(&program, argc, argv);
    layout_reset(&layout);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option != 'L')
            cli_set_mode(&mode, option);
        else if (!layout_file_load(&layout, &maker.vocabulary, argument))
            cli_give_up();
        has_layout |= option == 'L';
    }
    if (mode != 'p' && !has_layout && !layout_file_load(&layout, &maker.vocabulary, NULL))
        cli_give_up();

    if (mode == 'p')
        probe_write(cli_output());
    else if (mode == 'l')
        find_layout(&maker, &layout);
    else
        check_dumps(&maker, &layout);
    row_maker_free(&maker);
    return cli_finish();
}
