/* Names without the parts that change from build to build, and what the words in a function's name say of it. */
#ifndef GROUP_NAMES_H
#define GROUP_NAMES_H

#include "model/module.h"

/* As module_key, less versions, build numbers and the processor: Codec-2.1.4417_x64.dll is "codec". */
const char *names_module(struct arena *arena, const struct module *module);

/* Without parameters, template arguments, x86 decoration, and the numbers that compilers give to parts and lambdas. */
const char *names_function(struct arena *arena, const char *function);

enum {
    NAME_HUB = 1,        /* main, a message loop or a dispatcher */
    NAME_HELPER = 2,     /* the program's own memcpy or free */
    NAME_REPORTER = 4,   /* its own abort or throw */
    NAME_FRAMEWORK = 8,  /* part of .NET or Java */
    NAME_HUB_ALONE = 16, /* only of words: a hub if the name's last part has no other */
};

/* Of a name from names_function. */
unsigned names_meaning(const char *function);

enum {
    NAMES_WORD_SIZE = 24,
    NAMES_INITIALS = 32,
};

struct telling_word {
    char text[NAMES_WORD_SIZE];
    unsigned meaning;
};

/* Made by the build from data/function-words.txt. A word's bucket is its length times NAMES_INITIALS, plus its first
 * byte modulo that. */
extern const struct telling_word names_words[];
extern const uint16_t names_bucket_starts[NAMES_WORD_SIZE * NAMES_INITIALS + 1];

#endif
