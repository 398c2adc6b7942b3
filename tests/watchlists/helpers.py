def write_list(path, entry_count):
    path.write_text("id,name\n" + "".join(f"{number},Party {number}\n" for number in range(entry_count)))
    return path
