#include "widgets/common/panel.h"

#include "core/text.h"
#include "widgets/common/icons.h"
#include "widgets/common/plain_text.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QToolButton>

namespace kinelens {

Panel::Panel(const QString& title, QWidget* parent)
    : QWidget(parent), titleBar_(new QHBoxLayout), body_(new QVBoxLayout(this)) {
    setAccessibleName(title);
    auto* enlarge = new QToolButton;
    enlarge->setObjectName(u"enlarge"_s);
    enlarge->setIcon(themedIcon(u"enlarge"_s));
    enlarge->setToolTip(u"Fill the window with this panel, or go back"_s);
    enlarge->setAutoRaise(true);
    enlarge->setCheckable(true);
    connect(enlarge, &QToolButton::toggled, this, &Panel::setEnlarged);

    titleBar_->addWidget(headingLabel(title));
    titleBar_->addStretch();
    titleBar_->addWidget(enlarge);
    body_->setContentsMargins(6, 2, 4, 4);
    body_->setSpacing(3);
    body_->addLayout(titleBar_);
}

void Panel::addToTitleBar(QWidget* control) {
    titleBar_->insertWidget(titleBar_->count() - 1, control);
}

void Panel::setEnlarged(bool enlarged) {
    for (const auto& widget : std::exchange(pushedAside_, {}))
        if (widget) widget->show();
    if (!enlarged) return;
    for (QWidget* kept = this; kept->parentWidget() != nullptr; kept = kept->parentWidget())
        if (const auto* splitter = qobject_cast<QSplitter*>(kept->parentWidget()))
            for (int index = 0; index < splitter->count(); ++index)
                if (QWidget* other = splitter->widget(index); other != kept && other->isVisible()) {
                    other->hide();
                    pushedAside_ << other;
                }
}

} // namespace kinelens
