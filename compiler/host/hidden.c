// Known objects that an unknown one may stand for, as `b` may for `a` after `if test: b = a`. They
// stay known until something unknown is changed.
#include "compiler/host/host.h"

static bool holds_items(const Object *object) {
    return object->kind == OBJECT_SEQUENCE || object->kind == OBJECT_DICTIONARY;
}

static Environment *attributes_of(const Object *object) {
    return object->kind == OBJECT_INSTANCE ? object->attributes
           : object->kind == OBJECT_CLASS  ? object->definition->members
                                           : NULL;
}

void host_hide(Program *program, const Object *object) {
    Environment *attributes = object ? attributes_of(object) : NULL;
    if (attributes && !attributes->is_hidden) {
        attributes->is_hidden = true;
        objects_add(&program->host.hidden_owners, program, object);
        host_hide_names(program, attributes);
    } else if (object && holds_items(object)) {
        objects_add(&program->host.hidden_collections, program, object);
    }
}

// Only collections are looked for, which keeps this from going round in circles.
void host_hide_names(Program *program, const Environment *names) {
    program->host.steps += names->bindings.capacity / 16;
    for (size_t i = 0; i < names->bindings.capacity; i++) {
        const Object *value = names->bindings.slots[i].object;
        host_hide(program, value && holds_items(value) ? value : NULL);
    }
}

void host_hide_all(Program *program, Objects objects) {
    program->host.steps += objects.count / 16;
    for (size_t i = 0; i < objects.count; i++) {
        host_hide(program, objects.items[i]);
    }
}

// A module, or what is reached from one by names alone, is taken to hold nothing of the project's.
static bool may_be_hidden(const Object *owner) {
    return owner->kind == OBJECT_UNKNOWN && !owner->is_foreign && !owner->globals_of;
}

void host_change_unknown(Frame *frame, const Node *where, const Object *owner) {
    Program *program = frame->program;
    Objects *hidden = &program->host.hidden_collections;
    for (bool goes_on = may_be_hidden(owner); goes_on && hidden->count > 0;) {
        const Object *collection = hidden->items[--hidden->count];
        host_enter(program, where);
        host_forget(frame, collection);
        if (holds_items(collection)) {
            host_hide_all(program, *collection->items); // a tuple itself cannot change
        }
        host_leave(program);
    }
}

void host_change_unknown_attribute(Program *program, const Object *owner, const Name *name) {
    Objects hidden = may_be_hidden(owner) ? program->host.hidden_owners : (Objects){0};
    program->host.steps += hidden.count / 16;
    for (size_t i = 0; i < hidden.count; i++) {
        Environment *attributes = attributes_of(hidden.items[i]);
        const Class *class = hidden.items[i]->kind == OBJECT_CLASS ? hidden.items[i]->definition
                                                                   : hidden.items[i]->made_by;
        if (environment_own(attributes, name) || class_member(class, name)) {
            environment_bind(attributes, program->arena, name, object_unknown());
        }
    }
}
