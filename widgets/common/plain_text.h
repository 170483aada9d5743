#pragma once

// Qt takes any text that looks like HTML for HTML. Names come from users' files, so they go through these.

#include <QLabel>
#include <QTextDocument>

namespace kinelens {

enum class Wrap : bool { No, Yes };

inline QLabel* plainLabel(const QString& text = {}, Wrap wrap = Wrap::No) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(wrap == Wrap::Yes);
    return label;
}

/// For what is said in passing.
inline QLabel* quietLabel(const QString& text = {}, Wrap wrap = Wrap::No) {
    QLabel* label = plainLabel(text, wrap);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

inline QLabel* headingLabel(const QString& text = {}, Wrap wrap = Wrap::No) {
    QLabel* label = plainLabel(text, wrap);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    return label;
}

inline QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

} // namespace kinelens
