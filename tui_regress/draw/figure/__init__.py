"""Figures for print. matplotlib paints the same pictures as the screen does, and is imported only to export one."""
