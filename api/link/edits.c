/* Moving a game to another revision. All that can fail comes first, so it moves whole or not at all. */
#include "link/link.h"

#include "document/kind.h"
#include "json/writer.h"

#include <stdio.h>

static void report(bl_link *link, bl_message_type type, int64_t seq, const char *reason) {
    if (!link->connection || seq < 0)
        return;
    bl_link_start_message(&link->outbox, type);
    bl_write_integer(&link->outbox, "seq", seq);
    bl_write_optional_text(&link->outbox, "reason", reason);
    bl_link_end_message(&link->outbox);
}

void bl_link_report_revision(bl_link *link) {
    report(link, BL_MESSAGE_APPLIED, bl_link_revision(link), NULL);
    report(link, BL_MESSAGE_REJECTED, link->rejected_seq, link->rejection.text);
}

/** Returns false, and says why in `reason`, when the character can't run on `library`. */
static bool prepare(bl_character *character, const bl_library *library, bl_note *reason) {
    /* It stays with its file while that is there, even when another of the same stem arrives. */
    const bl_document *document = bl_library_find(library, &bl_graphs_kind, bl_document_path(character->document));
    if (!document)
        document = bl_library_find(library, &bl_graphs_kind, character->options.graph);
    if (document == character->document)
        return true;
    character->next_document = document;
    character->next_animator =
        document ? bl_animator_copy_onto(character->animator, bl_document_graph(document)) : NULL;
    if (!document)
        snprintf(reason->text, sizeof reason->text, "%.300s is gone, and \"%.200s\" runs it.",
                 bl_document_path(character->document), character->options.id);
    else if (!character->next_animator)
        snprintf(reason->text, sizeof reason->text, "The game is out of memory.");
    return character->next_animator != NULL;
}

static bool prepare_all(bl_link *link, const bl_library *library) {
    const char *reason = bl_library_error(library);
    if (!reason && link->options.check_edit)
        reason = link->options.check_edit(link->options.context, library);
    if (reason)
        snprintf(link->rejection.text, sizeof link->rejection.text, "%s", reason);
    bool is_ready = !reason;
    for (bl_character *character = link->first; character && is_ready; character = character->next)
        is_ready = prepare(character, library, &link->rejection);
    return is_ready;
}

static void finish(bl_character *character, bool is_applied) {
    if (is_applied && character->next_animator) {
        bl_animator_swap(character->animator, character->next_animator);
        character->document = character->next_document;
    }
    bl_animator_destroy(character->next_animator);
    character->next_animator = NULL;
}

static void apply(bl_link *link, bl_revision *revision) {
    bl_revision *old = link->revision;
    link->revision = revision;
    link->library = revision->library;
    link->rejected_seq = -1;
    report(link, BL_MESSAGE_APPLIED, revision->seq, NULL);
    for (bl_character *character = link->first; character; character = character->next)
        bl_equipment_reload(&character->equipment, link->library);
    if (link->options.on_edit)
        link->options.on_edit(link->options.context, link->library);
    if (old)
        atomic_store(&old->is_released, true);
    bl_library_destroy(link->first_library);
    link->first_library = NULL;
}

static void reject(bl_link *link, bl_revision *revision) {
    link->rejected_seq = revision->seq;
    atomic_store(&revision->is_released, true);
    report(link, BL_MESSAGE_REJECTED, link->rejected_seq, link->rejection.text);
    bl_link_log(&link->options, "Revision %lld was refused: %s", (long long)link->rejected_seq, link->rejection.text);
}

void bl_link_take_revision(bl_link *link, bl_revision *revision) {
    bool is_ready = prepare_all(link, revision->library);
    for (bl_character *character = link->first; character; character = character->next)
        finish(character, is_ready);
    (is_ready ? apply : reject)(link, revision);
}
