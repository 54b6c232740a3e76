/* mqlog-mask: a stream without business data, to send to a vendor or an auditor. */
#include <sys/stat.h>
#include <unistd.h>

#include "cli/error_line.h"
#include "cli/joined.h"
#include "mask/masker.h"

static const struct program program = {
    "mqlog-mask", "k:qQ",
    "mqlog-mask [-q | -Q] [-k KEYFILE] [FILE ...]\n"
    "Drops payloads and properties, and gives pseudonyms to ids, users, applications and queues.\n"
    "  -k KEYFILE  make the pseudonyms with this secret, so that they are the same each time\n"
    "  -Q          keep the names of queues and queue managers\n"
    "  -q          give them pseudonyms, as by default; of -q and -Q the later counts\n"
    "example: mqlog-mask ops.tsv > for-vendor.tsv",
    TAKES_FILTER};

static bool load_key(struct hmac *key, const char *path)
{
    struct source source;

    if (!source_open(&source, path))
        return false;
    const bool is_read = mask_key_read(key, &source);

    source_close(&source);
    return is_read;
}

/* As after 2>&1, or under nohup. */
static bool notices_go_into_output(void)
{
    struct stat output, notices;

    return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &notices) == 0 &&
           !S_ISCHR(output.st_mode) && output.st_dev == notices.st_dev &&
           output.st_ino == notices.st_ino;
}

int main(int argc, char **argv)
{
    static struct row_reader reader;
    static struct masker masker;
    const char *argument, *key_file = NULL;

    cli_start(&program, argc, argv);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'q' || option == 'Q')
            masker.keeps_objects = option == 'Q';
        else if (key_file)
            cli_usage_error("-k can be given only once");
        else
            key_file = argument;
    }
    if (!(key_file ? load_key(&masker.key, key_file) : mask_key_draw(&masker.key)))
        cli_give_up();
    if (notices_go_into_output())
        error_lines_withhold();
    cli_read_joined(&reader, masker_open(&masker, table_consumer(cli_table(COLUMN_NAMES))), false);
    masker_free(&masker);
    return cli_finish();
}
