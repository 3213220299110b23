/** @type {Words} */
export default {
  // The home page
  "home.playDaily": "Играть расклад дня",
  "home.learn": "Научиться за две минуты",
  "home.playRanked": "Я знаю правила: играть расклад дня",
  "home.resumeDaily": "Продолжить расклад дня",
  "home.resume": "Продолжить",
  "home.running": "Начатые партии",
  "home.raceText":
    "Один расклад на всех, в реальном времени. Побеждает тот, кто первым соберёт все 52 карты.",
  "home.raceFriend": "Гонка с другом",
  "home.raceOptions": "Больше игроков, боты и настройки",
  "home.practice": "Тренировка",
  "home.practiceText": "Случайный решаемый расклад или любой из миллиона по номеру.",
  "home.anyNumber": "Случайный",
  "home.deal": "Раздать карты",
  "home.rules": "Как играть",
  "home.watch": "Смотреть гонки",
  "home.import": "Загрузить решение",
};
