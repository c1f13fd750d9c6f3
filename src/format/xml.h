/* A small XML document as a tree, through expat. UTF-8 and UTF-16 are told apart by their first bytes. */
#ifndef FORMAT_XML_H
#define FORMAT_XML_H

#include "base/array.h"
#include "base/slice.h"

struct xml_attribute {
    const char *name;
    const char *value;
};

/* Names are given without their namespace prefix. */
struct xml_element {
    const char *name;
    const char *text; /* what stands directly in it; never NULL */
    ARRAY(struct xml_attribute) attributes;
    struct xml_element *first_child;
    struct xml_element *next_sibling;
};

struct xml_document {
    const struct xml_element *root; /* after an error, what came before it; may be NULL */
    const char *error;              /* NULL if the document is well-formed */
    uint32_t error_line;
    bool refused; /* the error is a limit of ours (size, depth, entities, encoding), and the document may be sound */
};

/* Never expands a declared entity or opens a file. NULs after the end are ignored. */
struct xml_document xml_parse(struct arena *arena, struct slice bytes);

/* These accept NULL for the element, give NULL where there is none, and match names in any letter case. */
const char *xml_attribute(const struct xml_element *element, const char *name);
const struct xml_element *xml_child(const struct xml_element *element, const char *name);

/* The next sibling with the same name. */
const struct xml_element *xml_next(const struct xml_element *element);

#endif
