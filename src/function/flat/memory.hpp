// Turns each access to an object into values. A local variable becomes plain values if it can, and
// otherwise an array. Constants that are read at a varying position become a table.
#pragma once

#include "function/flat/order_check.hpp"
#include "function/flat/variables.hpp"

#include <functional>

namespace sluice::function {

/// What earlier attempts at flattening have learnt about a local variable. It only ever grows.
struct ObjectFacts {
    bool is_array = false;
    bool is_written = false;
    unsigned narrowest_access = 8; ///< In bytes.
    Targets stored_targets;        ///< Where the pointers that it holds as an array may point.
};

using AllObjectFacts = std::map<ObjectId, ObjectFacts>;

/// The attempt assumed something that has turned out false, and must start again.
struct FactsChanged : std::exception {};

class Memory {
public:
    Memory(const Objects& objects, AllObjectFacts& facts, Builder& builder, Variables& variables)
        : objects_(&objects), facts_(&facts), builder_(&builder), variables_(&variables) {}

    /// In these calls, `address` is meant to lie in `object`. If it does not, the index is left
    /// undecided.
    ValueId load(ObjectId object, ValueId address, unsigned bytes, Variables::IfUnset if_unset);
    void store(ObjectId object, ValueId address, ValueId value);
    /// Copies between two constant addresses of plain variables. Returns false for any others.
    bool copy_directly(ValueId to, ValueId from, unsigned bytes);

    /// Returns whether the function writes to a local variable that starts as constants.
    bool is_written(ObjectId object);
    /// Ends the life of a local variable.
    void forget(ObjectId object);

    [[nodiscard]] OrderCheck& order() { return order_; }

private:
    /// The offsets that an access may have: first + entry * stride, for an entry below `entries`.
    struct Place {
        ObjectId object = 0;
        unsigned bytes = 0;
        u64 first = 0;
        ValueId entry = 0; ///< It has 4 bytes.
        u64 entries = 1;
        u64 stride = 8;

        [[nodiscard]] Cell cell(u64 at) const { return {object, first + (at * stride), bytes}; }
        /// The widest unit into which every such access divides evenly.
        [[nodiscard]] unsigned alignment() const;
    };
    using ByteSource = std::function<std::optional<u8>(u64 offset)>;

    std::optional<Place> locate(ObjectId object, ValueId address, unsigned bytes, const char* verb);
    Place locate_with_check(Place place, ValueId varying, u64 fixed, const std::string& action);
    [[nodiscard]] bool is_plain(ObjectId object) const;
    void note_access(const Place& place, bool is_write);
    /// Returns the position of one unit of an access, in an array of such units.
    ValueId unit_position(const Place& place, unsigned unit, unsigned part);

    ValueId load_data(const Place& place);
    ValueId load_defined(const Place& place);
    std::optional<ValueId> load_constants(Place place, const ByteSource& source);
    ValueId look_up(const LookupTable& table, ValueId entry);
    ValueId load_array(const Place& place);
    void store_array(const Place& place, ValueId value);
    /// Makes the object an array if it is not one yet, and returns the size of its elements.
    unsigned use_array(ObjectId object);

    const Objects* objects_;
    AllObjectFacts* facts_;
    Builder* builder_;
    Variables* variables_;
    OrderCheck order_;
    std::set<ObjectId> assumed_constant_;
    std::set<ObjectId> loaded_arrays_;
};

} // namespace sluice::function
