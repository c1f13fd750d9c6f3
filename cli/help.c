#include "help.h"

#include <string.h>

enum {
    SYNOPSIS_WIDTH = 27,
    OPTION_WIDTH = 22,
};

static const char common_options[] =
    "  --symbols PATH        a folder of binaries, PDBs or .sym files, a URL, or srv*cache*url; may be repeated\n"
    "  --source DIR          show lines of source from this folder; may be repeated\n"
    "  --fetch               also download symbols from the well-known public servers\n"
    "  --cache DIR           keep downloads and indexes here\n"
    "  --cache-limit MIB     the most that they may take; 10240 by default\n"
    "  --no-cache            keep nothing on disk\n"
    "  --timeout SECONDS     give up on a silent server after this long\n"
    "  --knowledge FILE      add your team's own modules and known issues; may be repeated\n"
    "  --verbose             leave nothing out: every failure, thread, frame, finding and note\n"
    "  --all-threads         the same\n"
    "  --jobs N              work on N inputs, or parts of a long log, at once\n"
    "  --help                show this\n"
    "  --version             show the version\n";

static const char report_options[] =
    "  --json                one JSON object per line; short for --format json\n"
    "  --format FORMAT       text, json, markdown (for a bug tracker) or html (one file)\n"
    "  --redact              keep only what is known to be harmless, to post the report in public\n"
    "  -o FILE               write the report to a file\n"
    "  --force               let -o replace a file that is no earlier report, or is an input\n";

static void put(struct output *output, const char *text) {
    (void)output_write(output, text, strlen(text));
}

/* `used` columns of the first column are filled. */
static void put_second_column(struct output *output, size_t used, size_t width, const char *text) {
    do
        put(output, " ");
    while (++used < width);
    put(output, text);
    put(output, "\n");
}

static void put_examples(struct output *output, const char *examples, size_t most) {
    for (size_t shown = 0; *examples && shown < most; shown++) {
        size_t length = strcspn(examples, "\n");
        put(output, "  ");
        (void)output_write(output, examples, length);
        put(output, "\n");
        examples += length + (examples[length] == '\n');
    }
}

static void put_option(struct output *output, const struct command_option *option) {
    const char *value = option->value ? option->value : "";
    put(output, "  ");
    put(output, option->name);
    put(output, " ");
    put(output, value);
    put_second_column(output, strlen(option->name) + 1 + strlen(value), OPTION_WIDTH, option->purpose);
}

static void put_command_help(struct output *output, const struct command *command) {
    put(output, "Usage: inquest ");
    put(output, command->synopsis);
    put(output, "\n  ");
    put(output, command->purpose);
    put(output, "\n\nOptions:\n");
    for (size_t i = 0; i < MOST_COMMAND_OPTIONS && command->options[i].name; i++)
        put_option(output, &command->options[i]);
    put(output, command->serves ? "" : report_options);
    put(output, common_options);
    put(output, "\nExamples:\n");
    put_examples(output, command->examples, SIZE_MAX);
}

static void put_overview(struct output *output) {
    put(output, "inquest says why a Windows program crashed, hung or would not start.\n\nUsage:\n");
    for (size_t i = 0; i < command_count; i++) {
        put(output, "  inquest ");
        put(output, commands[i].synopsis);
        put_second_column(output, strlen(commands[i].synopsis), SYNOPSIS_WIDTH, commands[i].purpose);
    }
    put(output, "\nOptions of every command ('inquest COMMAND --help' lists its own):\n");
    put(output, common_options);
    put(output, "\nOf all but serve:\n");
    put(output, report_options);
    put(output, "\nExamples:\n");
    for (size_t i = 0; i < command_count; i++)
        put_examples(output, commands[i].examples, 1);
}

void help_write(struct output *output, const struct command *command) {
    if (command)
        put_command_help(output, command);
    else
        put_overview(output);
    put(output, "\nExit: 0 reported; 1 a check or the program failed, or nothing matched; 2 wrong usage;\n"
                "      3 an input held no evidence; 4 inquest failed.\n");
}
