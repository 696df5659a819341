output volume of (get volume settings)
