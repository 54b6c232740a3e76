/*
 * What every program shares: options, input files, standard output and the exit status. This
 * folder is the only part of the library that prints diagnostics or exits.
 *
 * A program calls cli_start, then cli_option until it gives 0, then cli_table or cli_output, reads
 * with cli_next_source or cli/rows.h, and returns cli_finish().
 */
#ifndef MQLOG_CLI_CLI_H
#define MQLOG_CLI_CLI_H

#include "base/map.h"
#include "base/source.h"
#include "cli/diagnostics.h"
#include "cli/files.h"
#include "stream/period.h"
#include "stream/table.h"

#define MQLOG_VERSION "2.0.0"

/* What a program takes besides its own options, -h and -V. All of it is handled in this folder. */
enum takes {
    TAKES_TABLE = 1,     /* -H, -f and -j */
    TAKES_QUEUE = 2,     /* -q; see cli_select_into */
    TAKES_WINDOW = 4,    /* -W; likewise */
    TAKES_ZONE = 8,      /* -z, which sets the zone of base/zone.h */
    TAKES_MESSAGES = 16, /* the operands of cli/files.h */
    TAKES_FILTER = TAKES_TABLE | TAKES_MESSAGES,
    TAKES_REPORT = TAKES_FILTER | TAKES_QUEUE | TAKES_WINDOW | TAKES_ZONE
};

struct program {
    const char *name;
    const char *options; /* its own, as for getopt(3) */
    const char *usage;   /* the synopsis, a line for each of its own options, and an example */
    unsigned takes;      /* bits of enum takes */
};

void cli_start(const struct program *program, int argc, char **argv);

/* Says where -q and -W go. `queues` is a set of stream/queue_set.h. Call it before cli_option. */
void cli_select_into(struct map *queues, struct period *window);

/* The next option's letter, or 0 after the last. Options may follow files, up to "--". */
int cli_option(const char **argument);

/* Whether cli_option has met this letter, be it the program's own or a shared one. */
bool cli_was_given(int option);

/* Parses the FROM,TO of an option, which may be given only once. */
void cli_set_period(struct period *period, int option, const char *argument);

_Noreturn void cli_usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* For options that choose what a program prints: sets `*mode`, unless another has. */
void cli_set_mode(int *mode, int option);

/* Standard output. It is flushed whenever the input pauses. */
struct sink *cli_output(void);

/* The one table on standard output, with -H, -f and -j applied. */
struct table *cli_table(const char *columns);

/* Takes the first of the files named, for a program to which that is no input. NULL if none is. */
const char *cli_take_operand(void);

/* The files to read. Call it after the last option. */
const struct file_list *cli_files(void);

/* How many files there are to read. A trail counts as its nights, and standard input as one. */
size_t cli_file_count(void);

/*
 * Opens the next file named, or standard input if none was. Those that cannot be opened, or are
 * known not to be text, are reported and passed over. The caller closes it.
 */
bool cli_next_source(struct source *source);

/* The name that QMGR=FILE gives the file last opened; otherwise empty. */
struct span cli_source_qmgr(void);

/*
 * A report calls these before and after it reads its input. If some of that could not be read, the
 * second ends the program, and no row is printed. Only standard input is answered as it comes.
 */
void cli_hold_report(void);
void cli_release_report(void);

/* From now on cli_next_source gives the bytes of any file as they are. */
void cli_take_bytes(void);

/*
 * For a program that keeps a row back. `release` is called whenever the input pauses, and before
 * the program ends, also by a fault.
 */
void cli_on_pause(void (*release)(void));

/* Shows how far the reading has come, where standard error is a terminal. */
void cli_show_progress(void);

/* Closes standard output, and returns the exit status. */
int cli_finish(void);

/* Ends the program now, after a failure has been reported. */
_Noreturn void cli_give_up(void);

#endif
