/* The inline sites of a procedure, whose "binary annotations" are a small program that lists their code and lines. */
#include "format/pdb/internal.h"

enum {
    DEEPEST_INLINING = 128,
};

enum annotation {
    BA_END,
    BA_CODE_OFFSET,
    BA_CHANGE_CODE_OFFSET_BASE,
    BA_CHANGE_CODE_OFFSET,
    BA_CHANGE_CODE_LENGTH,
    BA_CHANGE_FILE,
    BA_CHANGE_LINE_OFFSET,
    BA_CHANGE_LINE_END_DELTA,
    BA_CHANGE_RANGE_KIND,
    BA_CHANGE_COLUMN_START,
    BA_CHANGE_COLUMN_END_DELTA,
    BA_CHANGE_CODE_OFFSET_AND_LINE_OFFSET,
    BA_CHANGE_CODE_LENGTH_AND_CODE_OFFSET,
    BA_CHANGE_COLUMN_END,
};

/* A place in an inlined function, relative to where its source begins. */
struct site_place {
    uint32_t inlinee;
    uint32_t line_delta; /* wraps if negative */
    struct optional file;
};

struct site_program {
    const struct pdb_instruction *wanted;
    uint32_t part;
    uint64_t offset;
    struct site_place place;
    bool is_open; /* a range has begun, and runs to the next one unless it is given a length */
    uint64_t range_start;
    struct site_place range_place;
    bool found;
};

/* One, two or four bytes, the most significant first. */
static uint32_t take_compressed(struct cursor *cursor) {
    uint32_t first = cursor_u8(cursor);
    if (first < 0x80)
        return first;
    if (first < 0xC0)
        return (first & 0x3F) << 8 | cursor_u8(cursor);
    cursor->failed |= first >= 0xE0;
    uint32_t value = first & 0x1F;
    for (int i = 0; i < 3; i++)
        value = value << 8 | cursor_u8(cursor);
    return value;
}

static uint32_t signed_operand(uint32_t operand) {
    return operand & 1 ? 0 - (operand >> 1) : operand >> 1;
}

static void end_range(struct site_program *program, uint64_t end) {
    const struct pdb_instruction *wanted = program->wanted;
    program->found |= program->is_open && program->part == wanted->part && program->range_start <= wanted->offset &&
                      wanted->offset < end;
    program->is_open = false;
}

static void begin_range(struct site_program *program, uint64_t start) {
    end_range(program, start);
    if (program->found)
        return;
    program->offset = program->range_start = start;
    program->range_place = program->place;
    program->is_open = true;
}

static void run_annotation(struct site_program *program, uint32_t operation, struct cursor *operands) {
    uint32_t operand = take_compressed(operands);
    switch (operation) {
    case BA_CODE_OFFSET:
        begin_range(program, operand);
        break;
    case BA_CHANGE_CODE_OFFSET_BASE: /* not an offset, but which part of the procedure the offsets are in */
        end_range(program, program->wanted->part_size);
        program->part = operand;
        program->offset = 0;
        break;
    case BA_CHANGE_CODE_OFFSET:
        begin_range(program, program->offset + operand);
        break;
    case BA_CHANGE_CODE_LENGTH:
        program->offset += operand;
        end_range(program, program->offset);
        break;
    case BA_CHANGE_FILE:
        program->place.file = optional_of(operand);
        break;
    case BA_CHANGE_LINE_OFFSET:
        program->place.line_delta += signed_operand(operand);
        break;
    case BA_CHANGE_CODE_OFFSET_AND_LINE_OFFSET:
        program->place.line_delta += signed_operand(operand >> 4);
        begin_range(program, program->offset + (operand & 0xF));
        break;
    case BA_CHANGE_CODE_LENGTH_AND_CODE_OFFSET: /* the next offset counts from this range's start, not its end */
        begin_range(program, program->offset + take_compressed(operands));
        end_range(program, program->offset + operand);
        break;
    default: /* columns, and the ends and kinds of statements */
        operands->failed |= operation > BA_CHANGE_COLUMN_END;
    }
}

/* Whether the site's code holds the instruction. `site` stands at the inlinee's id. */
static bool search_site(struct pdb *pdb, struct pdb_record site, const struct pdb_instruction *instruction,
                        struct site_place *place) {
    struct site_program program = {.wanted = instruction, .place.inlinee = cursor_u32(&site.body)};
    if (site.kind == S_INLINESITE2)
        cursor_skip(&site.body, 4); /* invocations */
    while (!program.found && cursor_left(&site.body)) {
        uint32_t operation = take_compressed(&site.body);
        if (operation == BA_END)
            break;
        run_annotation(&program, operation, &site.body);
    }
    if (site.body.failed)
        return pdb_damage(pdb);
    end_range(&program, instruction->part_size);
    *place = program.range_place;
    return program.found;
}

bool pdb_site_holds(struct pdb *pdb, struct pdb_record site, const struct pdb_instruction *instruction) {
    return search_site(pdb, site, instruction, &(struct site_place){0});
}

/* Goes into each site that holds the instruction and over each that does not. Gives the outermost first. */
static size_t find_sites(struct pdb *pdb, const struct pdb_instruction *instruction, struct site_place *places) {
    struct cursor records = msf_read(&pdb->msf, instruction->records, instruction->procedure, UINT32_MAX);
    size_t depth = 0;
    (void)pdb_take_record(&records); /* the procedure's own */
    while (cursor_left(&records) && depth < DEEPEST_INLINING) {
        struct pdb_record record = pdb_take_record(&records);
        if (record.kind != S_INLINESITE && record.kind != S_INLINESITE2)
            continue;
        cursor_skip(&record.body, 4); /* pParent */
        uint32_t end = cursor_u32(&record.body) - instruction->procedure;
        if (end < records.offset || end > records.bytes.size) {
            pdb_damage(pdb);
            break;
        }
        if (search_site(pdb, record, instruction, &places[depth])) {
            depth++;
            records.bytes.size = end;
        } else {
            cursor_seek(&records, end);
        }
    }
    pdb->msf.damaged |= records.failed;
    return depth;
}

static struct source_place describe(struct pdb *pdb, struct arena *arena, const struct pdb_module *module,
                                    const struct site_place *site) {
    const char *name = pdb_inlinee_name(pdb, arena, module, site->inlinee);
    struct source_place place = {.function = name ? name : "<inlined function>"};
    const struct pdb_entry *source = pdb_index_find(&module->inlinees, site->inlinee);
    if (!source)
        return place;
    struct cursor start = msf_read(&pdb->msf, module->subsections, source->position, 2 * sizeof(uint32_t));
    uint32_t file = cursor_u32(&start);
    uint32_t line = cursor_u32(&start) + site->line_delta;
    if (start.failed)
        return place;
    place.line = line <= INT32_MAX ? line : 0;
    place.file = pdb_file_name(pdb, arena, module, site->file.known ? (uint32_t)site->file.value : file);
    return place;
}

void pdb_find_inlines(struct pdb *pdb, struct arena *arena, const struct pdb_module *module,
                      const struct pdb_instruction *instruction, struct symbol *symbol) {
    struct site_place sites[DEEPEST_INLINING];
    for (size_t depth = find_sites(pdb, instruction, sites); depth; depth--) {
        struct source_place place = describe(pdb, arena, module, &sites[depth - 1]);
        ARRAY_APPEND(arena, &symbol->inlines, place);
    }
}
