#include "core/flow/flow_field.h"

#include <algorithm>

namespace kinelens {

float FlowField::meanLength() const {
    double sum = 0, known = 0;
    for (const Step step : steps)
        if (step.isKnown()) {
            sum += step.length();
            ++known;
        }
    return static_cast<float>(sum / std::max(known, 1.0));
}

} // namespace kinelens
