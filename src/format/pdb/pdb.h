/* Microsoft's program database. docs/contributor/pdb.md says what is read of it.
 *
 * Opening reads only the headers, and each question only what it needs, so a reader changes as it is used: one thread
 * at a time. Addresses are offsets from the module's base, in the image as it was shipped. */
#ifndef FORMAT_PDB_PDB_H
#define FORMAT_PDB_PDB_H

#include "format/debug_types.h"

enum pdb_error {
    PDB_OK,
    PDB_NOT_A_PDB,
    PDB_PORTABLE,
    PDB_VERSION_2,
    PDB_COMPRESSED,
    PDB_DAMAGED,
    PDB_NO_MEMORY,
};

struct pdb;

/* Borrows `file` until pdb_close. On an error `*pdb` is NULL. */
enum pdb_error pdb_open(struct slice file, struct pdb **pdb);
void pdb_close(struct pdb *pdb);

/* Why the file is of no use, to follow its name: "is not a PDB". */
const char *pdb_error_text(enum pdb_error error);

/* As symbol stores spell it, with the age that the binary holds. Lives as long as the reader. */
const char *pdb_debug_id(const struct pdb *pdb);

/* Whether it lists static functions and lines too, as a stripped or /DEBUG:FASTLINK file does not. */
bool pdb_has_private_symbols(struct pdb *pdb);

/* What a file that did open cannot give and what to do about it, worded like pdb_error_text. Usually NULL. */
const char *pdb_limitation(const struct pdb *pdb);

/* Whether the file is cut short, or any question so far has met damage. Ask after the last one. */
bool pdb_is_damaged(const struct pdb *pdb);

/* The function that holds an address. False for data, padding, and code that the file has no name for. */
bool pdb_lookup(struct pdb *pdb, struct arena *arena, uint64_t rva, struct symbol *symbol);

/* x86 only. The narrowest frame data record around the address, or else its FPO record. */
bool pdb_frame_data(struct pdb *pdb, uint64_t rva, struct frame_data *data);

/* The variables in scope at an address, each with its place there. */
bool pdb_variables(struct pdb *pdb, struct arena *arena, uint64_t rva, struct variables *variables);

/* The global variable that starts last at or before an address. */
bool pdb_global(struct pdb *pdb, struct arena *arena, uint64_t rva, struct variable *variable);

bool pdb_type(struct pdb *pdb, struct arena *arena, type_id id, struct type *type);

/* Of a file that the code at an address was compiled from. */
bool pdb_checksum(struct pdb *pdb, struct arena *arena, uint64_t rva, const char *file, struct checksum *checksum);

#endif
