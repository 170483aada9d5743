#include "widgets/common/theme.h"

#include "core/text.h"
#include "viz/colours.h"

#include <QApplication>
#include <QPalette>
#include <QWidget>

namespace kinelens {

void applyTheme(bool dark) {
    const QColor window(dark ? 0x2A2D32 : 0xEFF1F4), base(dark ? 0x1D1F23 : 0xFFFFFF), text(dark ? 0xE6E8EB : 0x1D2126);
    QPalette palette(dark ? QColor(0x383C43) : window, window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, mixed(base, text, 0.035));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::PlaceholderText, mixed(base, text, 0.62));
    palette.setColor(QPalette::Mid, mixed(window, text, 0.16));
    palette.setColor(QPalette::Highlight, dark ? QColor(0x2B6590) : seriesColour(0, dark));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, seriesColour(0, dark));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, mixed(window, text, 0.4));
    }
    QApplication::setStyle(u"Fusion"_s);
    QApplication::setPalette(palette);
}

bool themeIsDark() {
    return QApplication::palette().color(QPalette::Base).lightness() < 128;
}

void outlineCheckBoxes(QWidget* widget) {
    QPalette palette = widget->palette();
    if (themeIsDark()) palette.setColor(QPalette::Window, palette.color(QPalette::Text));
    widget->setPalette(palette);
}

QColor rightColour() {
    return seriesColour(0, themeIsDark());
}

QColor wrongColour() {
    return seriesColour(1, themeIsDark());
}

} // namespace kinelens
