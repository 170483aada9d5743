#include "actions/hardware.h"

#include "core/result.h"
#include "models/engine_loader.h"

#include <QRegularExpression>

namespace kinelens {

void Hardware::check() const {
    static const QRegularExpression form(uR"(\A(auto|cpu|cuda(:\d{1,3})?)\z)"_s);
    if (!device.contains(form)) refuse(u"The device is auto, cpu, cuda or cuda:N, not %1."_s.arg(inQuotes(device)));
}

std::string Hardware::chosenDevice() const {
    check();
    const int gpus = device == u"cpu" ? 0 : loadEngine().gpuCount();
    if (gpus == 0 && !device.startsWith(u"cuda")) return "cpu";
    if (gpus == 0)
        refuse(u"There is no GPU to use. It needs NVIDIA's driver, and a LibTorch that was built for CUDA."_s);
    const int index = device.contains(u':') ? device.section(u':', 1).toInt() : localRank % gpus;
    if (index >= gpus) refuse(u"There is no %1. Choose from: %2."_s.arg(device, deviceChoices().join(u", ")));
    return "cuda:" + std::to_string(index);
}

bool Hardware::leads() const {
    return team == nullptr || team->rank() == 0;
}

QStringList deviceChoices() {
    QStringList choices{u"auto"_s, u"cpu"_s};
    for (int index = 0; index < loadEngine().gpuCount(); ++index)
        choices << u"cuda:%1"_s.arg(index);
    return choices;
}

} // namespace kinelens
