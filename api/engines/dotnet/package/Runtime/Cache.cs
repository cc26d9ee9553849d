using System;
using System.IO;

namespace Backlot
{
    /// <summary>The host's cache, as files in a folder. C calls each method, so none may throw.</summary>
    sealed class Cache
    {
        readonly string root;

        public Cache(string folder) { root = Path.GetFullPath(folder); }

        public void Read(IntPtr request, string name)
        {
            bool isWhole;
            try
            {
                byte[] bytes = File.ReadAllBytes(Path.Combine(root, name));
                isWhole = bytes.Length == 0 || Native.bl_host_request_receive(request, bytes, (UIntPtr)bytes.Length) != 0;
            }
            catch (Exception)
            {
                isWhole = false;
            }
            Native.bl_host_request_finish(request, isWhole ? 200 : 404, 0, null);
        }

        public bool Write(string name, IntPtr bytes, UIntPtr size, IntPtr error)
        {
            string draft = Guid.NewGuid().ToString("N") + ".tmp";
            try
            {
                string path = Path.Combine(root, name), draftPath = Path.Combine(root, draft);
                Directory.CreateDirectory(Path.GetDirectoryName(path));
                File.WriteAllBytes(draftPath, Callbacks.Copy(bytes, size));
                if (File.Exists(path)) File.Replace(draftPath, path, null);
                else File.Move(draftPath, path);
                return true;
            }
            catch (Exception fault)
            {
                Remove(draft);
                Native.bl_dotnet_fail_write(error, Utf8.Encode($"The cache in \"{root}\" can't be written: {fault.Message}"));
                return false;
            }
        }

        public void Remove(string name)
        {
            try
            {
                File.Delete(Path.Combine(root, name));
            }
            catch (Exception)
            {
                // The file only takes up room.
            }
        }

        public string[] List(string folder)
        {
            try
            {
                return Array.ConvertAll(Directory.GetFiles(Path.Combine(root, folder)), path => Path.GetFileName(path));
            }
            catch (Exception)
            {
                return Array.Empty<string>();
            }
        }
    }
}
