#include "function/flat/memory.hpp"

#include "function/flat/bounds.hpp"

#include <algorithm>
#include <bit>

namespace sluice::function {
namespace {

/// A larger variable is always an array.
constexpr u64 max_plain_bytes = 4096;
/// With no more entries than this, choosing among registers is faster than an array.
constexpr u64 max_selected_entries = 8;
/// A smaller variable is simply given its initial value, whether or not it changes later.
constexpr u64 min_constant_bytes = 64;
/// Each row of an array gets its own table, if it has at most this many entries.
constexpr u64 max_row_entries = 4096;

std::string name_of(const Object& object) {
    if (object.name.empty()) {
        return "a temporary value";
    }
    if (constexpr std::string_view own = "__sluice_"; object.name.starts_with(own)) {
        return format("the {}", object.name.substr(own.size()));
    }
    return object.name.starts_with("a ") ? std::string(object.name) : quote(object.name);
}

} // namespace

unsigned Memory::Place::alignment() const {
    return 1U << static_cast<unsigned>(std::countr_zero(bytes | first | stride));
}

ValueId Memory::load(ObjectId object, ValueId address, unsigned bytes,
                     Variables::IfUnset if_unset) {
    const auto place = locate(object, address, bytes, "reads");
    if (!place) {
        return builder_->constant(0, bytes);
    }
    const Storage storage = (*objects_)[object].storage;
    if (storage == Storage::data) {
        return load_data(*place);
    }
    if (storage != Storage::automatic || assumed_constant_.contains(object)) {
        return load_defined(*place);
    }
    note_access(*place, false);
    if (is_plain(object) && place->entries == 1) {
        return variables_->read(*builder_, place->cell(0), if_unset);
    }
    if (!is_plain(object)) {
        return load_array(*place);
    }
    if (const auto value = load_constants(*place, [&](u64 offset) {
            return variables_->constant_byte(*builder_, object, offset);
        })) {
        return *value;
    }
    if (place->entries > max_selected_entries) {
        return load_array(*place);
    }
    ValueId value = variables_->read(*builder_, place->cell(0), Variables::IfUnset::use_zero);
    for (u64 at = 1; at < place->entries; ++at) {
        const ValueId other =
            variables_->read(*builder_, place->cell(at), Variables::IfUnset::use_zero);
        value =
            builder_->select(builder_->with_constant(Op::equal, place->entry, at), other, value);
    }
    return value;
}

void Memory::store(ObjectId object, ValueId address, ValueId value) {
    const unsigned bytes = (*builder_)[value].bytes;
    const auto place = locate(object, address, bytes, "writes");
    if (!place) {
        return;
    }
    note_access(*place, true);
    if (!is_plain(object) || place->entries > max_selected_entries) {
        store_array(*place, value);
        return;
    }
    for (u64 at = 0; at < place->entries; ++at) {
        const Cell cell = place->cell(at);
        const ValueId is_here = builder_->with_constant(Op::equal, place->entry, at);
        variables_->write(cell,
                          place->entries == 1
                              ? value
                              : builder_->select(is_here, value,
                                                 variables_->read(*builder_, cell,
                                                                  Variables::IfUnset::use_zero)));
    }
}

bool Memory::copy_directly(ValueId to, ValueId from, unsigned bytes) {
    const auto plain_place = [&](ValueId address) -> std::optional<Place> {
        const u64 number = builder_->constant_in(address).value_or(0);
        const auto object = static_cast<ObjectId>(object_near(number));
        if (object >= objects_->size() || !is_plain(object) || assumed_constant_.contains(object) ||
            number < address_of(object) ||
            number + bytes > address_of(object) + (*objects_)[object].size) {
            return std::nullopt;
        }
        return Place{object, bytes, number - address_of(object)};
    };
    const auto target = plain_place(to);
    const auto source = plain_place(from);
    if (!target || !source) {
        return false;
    }
    note_access(*source, false);
    note_access(*target, true);
    variables_->copy(target->cell(0), source->cell(0));
    return true;
}

bool Memory::is_written(ObjectId object) {
    if ((*objects_)[object].size < min_constant_bytes || (*facts_)[object].is_written) {
        return true;
    }
    assumed_constant_.insert(object);
    return false;
}

void Memory::forget(ObjectId object) {
    variables_->forget(object);
    order_.forget(object);
}

/// Returns nothing if the access is outside the object at every index.
std::optional<Memory::Place> Memory::locate(ObjectId object, ValueId address, unsigned bytes,
                                            const char* verb) {
    const Object& described = (*objects_)[object];
    if (!described.is_defined) {
        throw Untranslatable(builder_->line(),
                             format("{} is declared, but not defined", name_of(described)));
    }
    const ValueId offset = builder_->with_constant(Op::subtract, address, address_of(object));
    const Value sum = (*builder_)[offset];
    const auto addend = sum.is(Op::add) ? builder_->constant_in(sum.b) : std::nullopt;
    const u64 fixed = builder_->constant_in(offset).value_or(addend.value_or(0));
    const ValueId without_fixed = addend ? sum.a : offset;
    const ValueId varying =
        sum.kind == ValueKind::constant ? builder_->constant(0, 8) : without_fixed;
    const Bounds bounds = (*builder_)[varying].bounds;
    const auto shift = static_cast<unsigned>(std::min(std::countr_zero(bounds.bits), 30));
    Place place{object, bytes, fixed, 0, (bounds.max >> shift) + 1, u64{1} << shift};
    if (Count{fixed} + bounds.max + bytes <= described.size) {
        place.entry = builder_->resize(builder_->with_constant(Op::shift_right, varying, shift), 4);
        return place;
    }
    const std::string action = format("{} outside {}", verb, name_of(described));
    if (bounds.max == 0 || (fixed % place.stride) + bytes > described.size) {
        builder_->require(builder_->constant(0, 4), action);
        return std::nullopt;
    }
    return locate_with_check(place, varying, fixed, action);
}

Memory::Place Memory::locate_with_check(Place place, ValueId varying, u64 fixed,
                                        const std::string& action) {
    const auto shift = static_cast<unsigned>(std::countr_zero(place.stride));
    place.first = fixed % place.stride;
    place.entries = (((*objects_)[place.object].size - place.first - place.bytes) >> shift) + 1;
    const Value scaled = (*builder_)[varying];
    const ValueId steps = scaled.is(Op::shift_left) && builder_->constant_in(scaled.b) == shift
                              ? scaled.a
                              : builder_->with_constant(Op::shift_right_signed, varying, shift);
    const ValueId entry = builder_->with_constant(
        Op::add, steps, evaluate(Op::shift_right_signed, 8, 8, fixed, shift));
    const ValueId is_inside = builder_->with_constant(Op::less, entry, place.entries);
    builder_->require(is_inside, action);
    place.entry = builder_->select(is_inside, builder_->resize(entry, 4), builder_->constant(0, 4));
    return place;
}

bool Memory::is_plain(ObjectId object) const {
    const Object& described = (*objects_)[object];
    return described.storage == Storage::automatic && described.size <= max_plain_bytes &&
           !(*facts_)[object].is_array;
}

void Memory::note_access(const Place& place, bool is_write) {
    order_.record(
        {place.object, place.first, place.cell(place.entries - 1).offset + place.bytes, is_write});
    ObjectFacts& facts = (*facts_)[place.object];
    const bool is_narrower = place.alignment() < facts.narrowest_access;
    facts.narrowest_access = std::min(facts.narrowest_access, place.alignment());
    facts.is_written = facts.is_written || is_write;
    if ((is_write && assumed_constant_.contains(place.object)) ||
        (is_narrower && builder_->program().arrays.contains(place.object))) {
        throw FactsChanged();
    }
}

ValueId Memory::unit_position(const Place& place, unsigned unit, unsigned part) {
    const ValueId scaled = builder_->with_constant(Op::multiply, place.entry, place.stride / unit);
    return builder_->with_constant(Op::add, scaled, (place.first / unit) + part);
}

ValueId Memory::load_data(const Place& place) {
    const unsigned unit = std::min(place.alignment(), 4U);
    ValueId whole = 0;
    for (unsigned part = 0; part < place.bytes / unit; ++part) {
        const ValueId position = unit_position(place, unit, part);
        const ValueId word =
            builder_->add({.kind = ValueKind::data_word,
                           .bytes = 4,
                           .a = builder_->with_constant(Op::divide, position, 4 / unit)});
        const ValueId distance = builder_->with_constant(
            Op::multiply, builder_->with_constant(Op::remainder, position, 4 / unit),
            u64{8} * unit);
        const ValueId piece =
            builder_->resize(builder_->compute(Op::shift_right, 4, word, distance), unit);
        whole = with_part(*builder_, whole, piece, u64{part} * unit, place.bytes);
    }
    return builder_->resize(whole, place.bytes);
}

/// Reads the initial value of an object that never changes.
ValueId Memory::load_defined(const Place& place) {
    const Object& object = (*objects_)[place.object];
    const std::optional<Bytes>& contents = object.contents;
    if (!contents && !object.is_const) {
        builder_->program().suspicions.try_emplace(
            place.object, builder_->line().with(format(
                              "{} has no initial value, so it holds zeros. sluice calls only "
                              "`test`, so give it its values where it is declared",
                              name_of(object))));
    }
    return load_constants(place,
                          [&](u64 offset) {
                              return contents && offset < contents->size() ? (*contents)[offset]
                                                                           : u8{0};
                          })
        .value_or(0);
}

/// Returns nothing if some byte that the access could read is not a constant.
std::optional<ValueId> Memory::load_constants(Place place, const ByteSource& source) {
    // Accesses such as t[x] and t[x + 1] must share one table, so anything but a row is widened to
    // the whole object.
    const u64 row_bytes = place.entries * place.stride;
    const bool is_row =
        place.entries <= max_row_entries && (place.first % row_bytes < place.stride ||
                                             place.first % std::bit_ceil(row_bytes) < place.stride);
    if (!is_row && !is_plain(place.object)) {
        place.entry = builder_->with_constant(Op::add, place.entry, place.first / place.stride);
        place.first %= place.stride;
        place.entries =
            (((*objects_)[place.object].size - place.first - place.bytes) / place.stride) + 1;
    }
    LookupTable table{place.bytes, {}};
    for (u64 at = 0; at < place.entries; ++at) {
        for (unsigned i = 0; i < place.bytes; ++i) {
            const auto byte = source(place.cell(at).offset + i);
            if (!byte) {
                return std::nullopt;
            }
            table.contents.push_back(*byte);
        }
    }
    return look_up(table, place.entry);
}

ValueId Memory::look_up(const LookupTable& table, ValueId entry) {
    const unsigned bytes = table.entry_bytes;
    Bounds bounds;
    Targets targets;
    for (u64 at = 0; at < table.size(); ++at) {
        const u64 value = table.entry(at);
        bounds = either(bounds, {value, value});
        if (object_near(value) < objects_->size()) {
            targets.insert(static_cast<ObjectId>(object_near(value)));
        }
    }
    if (table.size() == 1 || bounds.max == 0) {
        return builder_->constant(table.entry(0), bytes);
    }
    // A table that fits in one number, such as a 4-bit S-box, needs no memory.
    const u64 width = std::bit_ceil(static_cast<u64>(std::bit_width(bounds.max)));
    if (width * table.size() <= 64) {
        const unsigned packed_bytes = width * table.size() <= 32 ? 4 : 8;
        u64 packed = 0;
        for (u64 at = 0; at < table.size(); ++at) {
            packed |= table.entry(at) << (at * width);
        }
        const ValueId distance =
            builder_->with_constant(Op::multiply, builder_->resize(entry, packed_bytes), width);
        const ValueId moved = builder_->compute(Op::shift_right, packed_bytes,
                                                builder_->constant(packed, packed_bytes), distance);
        return builder_->resize(builder_->with_constant(Op::bit_and, moved, (u64{1} << width) - 1),
                                bytes);
    }
    std::vector<LookupTable>& tables = builder_->program().tables;
    const auto number = static_cast<u64>(std::ranges::find(tables, table) - tables.begin());
    if (number == tables.size()) {
        tables.push_back(table);
    }
    const ValueId value = builder_->add({.kind = ValueKind::lookup,
                                         .bytes = bytes,
                                         .a = entry,
                                         .number = number,
                                         .bounds = bounds});
    builder_->add_targets(value, targets);
    return value;
}

ValueId Memory::load_array(const Place& place) {
    const unsigned unit = use_array(place.object);
    ValueId whole = 0;
    for (unsigned part = 0; part < place.bytes / unit; ++part) {
        const ValueId piece = builder_->add({.kind = ValueKind::load,
                                             .bytes = unit,
                                             .a = unit_position(place, unit, part),
                                             .number = place.object});
        whole = with_part(*builder_, whole, piece, u64{part} * unit, place.bytes);
    }
    if (place.bytes == 8) {
        loaded_arrays_.insert(place.object);
        builder_->add_targets(whole, (*facts_)[place.object].stored_targets);
    }
    return builder_->resize(whole, place.bytes);
}

void Memory::store_array(const Place& place, ValueId value) {
    const unsigned unit = use_array(place.object);
    Targets& targets = (*facts_)[place.object].stored_targets;
    const std::size_t known = targets.size();
    targets.merge(builder_->targets_of(value));
    if (targets.size() != known && loaded_arrays_.contains(place.object)) {
        throw FactsChanged();
    }
    for (unsigned part = 0; part < place.bytes / unit; ++part) {
        builder_->add({.kind = ValueKind::store,
                       .a = unit_position(place, unit, part),
                       .b = part_of(*builder_, value, u64{part} * unit, unit),
                       .number = place.object});
    }
}

unsigned Memory::use_array(ObjectId object) {
    ObjectFacts& facts = (*facts_)[object];
    if (is_plain(object)) {
        facts.is_array = true;
        throw FactsChanged();
    }
    const unsigned unit = facts.narrowest_access;
    builder_->program().arrays[object] = {unit, (*objects_)[object].size / unit};
    return unit;
}

} // namespace sluice::function
